import { X509Certificate } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { CA_NAMES } from "../cluster/record.ts";
import { createPki, renewCAs, trustIn } from "./authorities.ts";
import { expiryOf, issue } from "./certificate.ts";
import { certificatesIn } from "./pem.ts";
import { beginRotation, nextStage, withLastingAdmin } from "./rotation.ts";

const SPEC = { kubeadm: { clusterConfiguration: { encryptionAlgorithm: "ECDSA-P256" } } };
const YEAR = 365 * 86_400_000;
const old = await createPki(SPEC);

const accepts = (node, name, { cert }) =>
  certificatesIn(trustIn(node, name)).some(
    (ca) => new X509Certificate(cert).checkIssued(ca) && new X509Certificate(cert).verify(ca.publicKey),
  );

function after(years) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + years * YEAR });
  onTestFinished(() => void vi.useRealTimers());
}

test("nodes that are one stage apart accept each other, and at the end none accepts the old CAs", async () => {
  const stages = [old, await withLastingAdmin(SPEC, await beginRotation(SPEC, old, {}))];
  while (stages.at(-1).rotation) stages.push(nextStage(stages.at(-1)));
  expect(stages.map(({ rotation }) => rotation?.stage)).toEqual([undefined, "trust", "reissue", "drop", undefined]);
  for (const [index, later] of stages.slice(1).entries()) {
    const earlier = stages[index];
    for (const name of CA_NAMES)
      expect([accepts(earlier, name, later[name]), accepts(later, name, earlier[name])]).toEqual([true, true]);
    expect(accepts(later, "cluster", stages[1].admin)).toBe(true);
  }
  expect(CA_NAMES.filter((name) => accepts(stages.at(-1), name, old[name]))).toEqual([]);
});

test("a CA that the file names stays, and a rotation that would change none is refused", async () => {
  expect(nextStage(await beginRotation(SPEC, old, { etcd: old.etcd })).etcd).toBe(old.etcd);
  await expect(beginRotation(SPEC, old, old)).rejects.toThrow("already");
});

test("a renewal leaves a CA with years to go as it is", async () => {
  after(5);
  const renewed = await renewCAs(SPEC, old, {});
  expect([renewed.cluster, expiryOf(renewed.admin.cert) > Date.now()]).toEqual([old.cluster, true]);
});

test.each([9.5, 11])("after %d years, a renewal gives a CA new dates, under which its leaves verify", async (years) => {
  after(years);
  const renewed = await renewCAs(SPEC, old, {});
  expect(expiryOf(renewed.cluster.cert)).toBeGreaterThan(Date.now() + 9 * YEAR);
  expect([accepts(renewed, "cluster", old.admin), accepts(old, "cluster", renewed.admin)]).toEqual([true, true]);
});

test("an intermediate that has expired is named, with the way out", async () => {
  const options = { algorithm: "ECDSA-P256", validForMs: YEAR };
  const etcd = await issue({ commonName: "intermediate", usages: ["authority"] }, options, old.cluster);
  after(2);
  await expect(renewCAs(SPEC, { ...old, etcd }, {})).rejects.toMatchObject({
    problem: { code: "authority-expired", hint: expect.stringContaining("certificates.etcdCa.certFile") },
  });
});
