import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Connection } from "../../packages/core/src/clients/connection.ts";
import { EtcdClient } from "../../packages/core/src/clients/etcd/client.ts";
import { checkExternalEtcd } from "../../packages/core/src/observe/external-etcd.ts";
import { issue } from "../../packages/core/src/pki/certificate.ts";
import { problemOf } from "../../packages/sdk/src/internal.ts";
import { EtcdCluster } from "../support/etcd-cluster.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

describeWith(["etcd"], "the check of an external etcd", () => {
  const user = userForSuite();
  let etcd: EtcdCluster;
  beforeAll(async () => {
    etcd = await EtcdCluster.start(user, 1);
  });
  afterAll(() => etcd?.stop());

  async function check(commonName) {
    const { url } = etcd.members[0];
    const { hostname: host, port } = new URL(url);
    const options = { algorithm: "ECDSA-P256", validForMs: 3_600_000 };
    const pair = await issue(
      { commonName, groups: ["api"], usages: ["client"] },
      options,
      etcd.record.authorities.etcd,
    );
    const link = new Connection(
      async () => connect(Number(port), host),
      async () => ({ host, ca: readFileSync(etcd.files.caFile, "utf8"), ...pair }),
    );
    onTestFinished(() => link.close());
    const record = { spec: { ...etcd.record.spec, etcd: { external: { endpoints: [url] } } }, nodes: [] };
    const session = { record, externalEtcd: () => new EtcdClient(link) };
    return checkExternalEtcd(session, "m0", { signal: new AbortController().signal }).catch(problemOf);
  }

  test("passes an empty one", async () => {
    expect(await check("kube-apiserver")).toBeUndefined();
  });

  test("names its own authentication, with and without a common name in the certificate", async () => {
    await etcd.call("auth/user/add", { name: "root", options: { no_password: true } });
    await etcd.call("auth/role/add", { name: "root" });
    await etcd.call("auth/user/grant", { user: "root", role: "root" });
    await etcd.call("auth/enable", {});
    for (const commonName of ["root", ""])
      expect(await check(commonName)).toMatchObject({
        code: "external-etcd",
        message: expect.stringContaining("has its own authentication on"),
        hint: expect.stringContaining("etcdctl auth disable"),
      });
  });
});
