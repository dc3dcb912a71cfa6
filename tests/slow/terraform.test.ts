import { beforeAll, describe, expect, test } from "vitest";
import { awaitPhase, engineContents, etcdVoters, eventually, runningIn } from "../support/cluster.ts";
import { HOSTS, LEAN_BUNDLE, operatorOf } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import {
  block,
  clusterBlock,
  configMapFrom,
  providerForSuite,
  TERRAFORM,
  WITHOUT_ADDONS,
  Workspace,
} from "../support/terraform.ts";
import { lifecycle } from "../support/terraform-lifecycle.ts";
import { userForSuite } from "../support/user.ts";

describeWith([...CLUSTERS, ...HOSTS, ...TERRAFORM], "the Terraform provider", () => {
  const env = providerForSuite();

  describe("through a cluster's whole life", () => lifecycle(env, { whole: true }));

  describe("over SSH, with no credential in the state", () => {
    const { user } = operatorOf(3);
    const tofu = new Workspace(user, env);
    const configuration = (...hosts) =>
      [
        block('provider "quorate"', "store_credentials = false"),
        clusterBlock(
          "prod",
          block("driver", 'name = "ssh"', 'config_file = "ssh_config"'),
          block("kubernetes", `bundle = "${LEAN_BUNDLE}"`),
          WITHOUT_ADDONS,
          ...hosts.map((host) => block("server_nodes", `host = "${host}"`)),
        ),
        block('ephemeral "quorate_kubeconfig" "admin"', 'name = "prod"', "cluster_id = local.id"),
        block("locals", "id = quorate_cluster.this.id"),
        configMapFrom("ephemeral.quorate_kubeconfig.admin"),
      ].join("");

    beforeAll(() => tofu.init());

    test("grows from one server to three with its data intact", async () => {
      await tofu.apply(configuration("host1"));
      user.write("kubeconfig", await user.quorate("kubeconfig", "prod"));
      const { metadata } = await user.get("configmap", "precious");

      const { planned } = await tofu.apply(configuration("host1", "host2", "host3"));
      expect(planned).toEqual(["update quorate_cluster.this"]);
      expect(await etcdVoters("host3")).toEqual(["host1", "host2", "host3"]);
      expect(await user.get("configmap", "precious")).toMatchObject({ metadata, data: { data: "kept" } });
      expect(tofu.state).not.toMatch(/PRIVATE KEY|LS0tLS1CRUdJTi/);
    });
  });

  describe("with a name of 50 characters", () => {
    const name = "test-terraform-".padEnd(50, "x");
    const user = userForSuite();
    const tofu = new Workspace(user, env);
    const configuration = clusterBlock(name, "servers = 3", WITHOUT_ADDONS);
    let before: string[];

    /** Signals Terraform and its children, as a terminal or a CI service does, once the create has made a machine. */
    async function interrupted(signal) {
      const { child, ended } = tofu.write(configuration).start(["apply", "-auto-approve"], { detached: true });
      await eventually(async () => expect(await runningIn(name)).toContain(`${name}-server-1`));
      process.kill(-child.pid, signal);
      await ended;
      return user.json("status", name);
    }

    beforeAll(async () => {
      before = await engineContents();
      await tofu.init();
    });

    test("resumes a create that Ctrl-C has cancelled", async () => {
      const { id, operation } = await interrupted("SIGINT");
      expect(operation.state).toBe("cancelled");
      await tofu.apply(configuration);
      expect(tofu.attributes()).toMatchObject({ id, fault_tolerance: 1 });
    });

    test("refreshes and plans without quorum, and starts the servers that have stopped", async () => {
      await docker("stop", "--time=0", `${name}-server-2`, `${name}-server-3`);
      const { planned, warnings } = await tofu.apply(configuration);
      expect([planned, warnings.join()]).toEqual([
        ["update quorate_cluster.this"],
        expect.stringContaining("is Unavailable"),
      ]);
      await awaitPhase(user, name, "Ready");
    });

    test("is destroyed, and created again, also when Terraform is killed meanwhile", async () => {
      await tofu.destroy();
      expect(await engineContents()).toEqual(before);
      const { id, operation } = await interrupted("SIGKILL");
      expect(operation.state).toBe("running");
      await tofu.apply(configuration);
      expect(tofu.attributes()).toMatchObject({ id, fault_tolerance: 1 });
      await tofu.destroy();
      expect(await engineContents()).toEqual(before);
    });
  });
});
