import { existsSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { engineContents, etcdVoters, expectVersion, serversOf } from "./cluster.ts";
import { BUNDLE, EARLIER, LATEST } from "./hosts.ts";
import { block, clusterBlock, configMapFrom, WITHOUT_ADDONS, Workspace } from "./terraform.ts";
import { userForSuite } from "./user.ts";

const NAME = "test-terraform";
const UPDATE = ["update quorate_cluster.this"];

function expectShrinking({ planned, warnings }) {
  expect(planned).toEqual(UPDATE);
  expect(warnings.join()).toContain(`This removes ${NAME}-server-2, ${NAME}-server-3`);
  expect(warnings.join()).toContain("drops from 1 to 0");
}

/** One cluster on Docker, from its create to its destroy. Each apply is followed by an empty plan. */
export function lifecycle(env, { whole }) {
  const user = userForSuite();
  const tofu = new Workspace(user, env);
  let settings = whole
    ? block("driver", `image = "quorate-lab/node:${EARLIER}"`)
    : block("kubernetes", `version = "${LATEST}"`) + WITHOUT_ADDONS;
  const cluster = (...body) => clusterBlock(NAME, settings, ...body);
  const withData = (...body) => cluster(...body) + configMapFrom("quorate_cluster.this");
  const zoned = (zone) => [
    block("server_nodes", `labels = { zone = "${zone}" }`),
    "server_nodes {}",
    "server_nodes {}",
  ];
  const onlyWhole = whole ? test : () => undefined;
  let before: string[];
  let uid: string;
  const expectData = async () =>
    expect(await user.get("configmap", "precious")).toMatchObject({ metadata: { uid }, data: { data: "kept" } });

  beforeAll(async () => {
    before = await engineContents();
    await tofu.init();
  });

  test("resumes a create that has timed out, and puts a ConfigMap in the cluster", async () => {
    const failed = await tofu.write(withData(block("timeouts", 'create = "3s"'))).try(["apply", "-auto-approve"]);
    expect(failed.errors).toEqual([expect.stringMatching(/timed out/)]);
    expect(failed.warnings.join()).toContain("the next apply resumes");
    const { id } = await user.json("status", NAME);

    const { planned } = await tofu.apply(withData());
    expect(planned.sort()).toEqual(["create kubernetes_config_map_v1.precious", "create quorate_cluster.this"]);
    expect(tofu.attributes()).toMatchObject({ id, fault_tolerance: 0 });
    expect(existsSync(user.kubeconfig)).toBe(false);
    user.write("kubeconfig", tofu.attributes().kubeconfig);
    uid = (await user.get("configmap", "precious")).metadata.uid;
  });

  test("grows to three servers in place, with credentials that are known in the plan", async () => {
    expect(await tofu.write(withData("servers = 3")).plan()).toMatchObject({ planned: UPDATE, warnings: [] });
    const { after, after_sensitive } = await tofu.savedChange();
    const { endpoint, kubeconfig, client_key } = tofu.attributes();
    expect(after).toMatchObject({ endpoint, kubeconfig, client_key: expect.stringContaining(client_key) });
    expect(after_sensitive).toMatchObject({ kubeconfig: true, client_key: true });
    await tofu.applySaved();
    expect(await etcdVoters(`${NAME}-server-1`)).toEqual(serversOf(NAME, 3));
    expect(tofu.attributes().fault_tolerance).toBe(1);
    await expectData();
  });

  onlyWhole("changes a label, and takes it off when the configuration drops it", async () => {
    const zone = async () => (await user.get("node", `${NAME}-server-1`)).metadata.labels.zone;
    for (const wanted of ["a", "b"]) {
      expect((await tofu.apply(withData(...zoned(wanted)))).planned).toEqual(UPDATE);
      expect(await zone()).toBe(wanted);
    }
    expect((await tofu.apply(withData("servers = 3"))).warnings.join()).toMatch(/This removes .*labels\.zone/);
    expect(await zone()).toBeUndefined();
  });

  onlyWhole("removes an agent that is taken out of the configuration", async () => {
    await tofu.apply(withData("servers = 3", "agents = 1"));
    expect((await tofu.apply(withData("servers = 3"))).warnings.join()).toContain(`This removes ${NAME}-agent-1`);
    expect((await user.get("nodes")).items).toHaveLength(3);
  });

  onlyWhole("upgrades", async () => {
    settings += block("kubernetes", `version = "${LATEST}"`, `bundle = "${BUNDLE}"`);
    const { planned, warnings } = await tofu.apply(withData("servers = 3"));
    expect([planned, warnings.join()]).toEqual([UPDATE, expect.stringContaining(`from ${EARLIER} to ${LATEST}`)]);
    await expectVersion(user, LATEST, 3);
    await expectData();
  });

  onlyWhole("warns of what shrinking loses, and then shrinks", async () => {
    expectShrinking(await tofu.apply(withData()));
    expect(await etcdVoters(`${NAME}-server-1`)).toEqual(serversOf(NAME, 1));
    await expectData();
  });

  if (!whole)
    test("warns in the plan of what shrinking would lose", async () => {
      expectShrinking(await tofu.write(withData()).plan());
      tofu.write(withData("servers = 3"));
    });

  test("is imported by its name, with nothing to change", async () => {
    await tofu.run("state", "rm", "quorate_cluster.this");
    await tofu.run("import", "quorate_cluster.this", NAME);
    await tofu.expectEmptyPlan();
  });

  test("is destroyed with nothing left", async () => {
    await tofu.destroy();
    expect(await engineContents()).toEqual(before);
    expect((await user.json("list")).clusters).toEqual([]);
  });
}
