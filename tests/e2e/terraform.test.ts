import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { inCheckout } from "../support/example.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt } from "../support/run.ts";
import { addSimulatedDriver } from "../support/simulated.ts";
import { block, clusterBlock, providerForSuite, TERRAFORM, Workspace } from "../support/terraform.ts";
import { lifecycle } from "../support/terraform-lifecycle.ts";
import { userForSuite, userForTest } from "../support/user.ts";

describeWith([...CLUSTERS, ...TERRAFORM], "the Terraform provider, from the installed package", () => {
  const env = providerForSuite();

  test("passes Go's linters and its unit tests, and has a current reference", async () => {
    const { status, stdout, stderr } = await attempt(inCheckout("scripts/provider"), ["check"]);
    expect(status, stdout + stderr).toBe(0);
  });

  test("says how to get Go where there is none", async () => {
    const { status, stderr } = await userForTest().try(["terraform", "install"], { env: { PATH: "" } });
    expect([status, stderr]).toEqual([2, expect.stringContaining("https://go.dev/dl/")]);
  });

  describe("on Docker", () => lifecycle(env, { whole: false }));

  describe("on simulated machines", () => {
    const user = userForSuite();
    const tofu = new Workspace(user, env);
    const cluster = (...body) => clusterBlock("demo", block("driver", 'name = "simulated"'), ...body);
    const errorsOf = async (configuration) => (await tofu.write(configuration).plan()).errors;

    beforeAll(() => Promise.all([addSimulatedDriver(user), tofu.init()]));

    test("fails bad input in the plan, at its attribute", async () => {
      expect(await errorsOf(cluster(block("network", 'podcidr = "10.0.0.0/16"')))).toEqual([
        expect.stringContaining('Did you mean "pod_cidr"?'),
      ]);
      const bad = [block("network", 'pod_cidr = "10.0.0.1/16"'), "agent_nodes {}", block("agent_nodes", 'name = "A"')];
      expect((await errorsOf(cluster(...bad))).sort()).toEqual([
        expect.stringMatching(/^agent_nodes\[1\]\.name: "A" is not a valid name.* \| name = "A" \| Try "a"/),
        expect.stringMatching(/^network\.pod_cidr: .* host bits set \| pod_cidr = .* \| Use 10\.0\.0\.0\/16/),
      ]);
    });

    test("refuses in the plan what cannot change, also where it has only been taken out", async () => {
      await tofu.apply(cluster(block("network", 'domain = "example.test"'), "max_unavailable = 2"));
      expect(await errorsOf(cluster())).toEqual([expect.stringMatching(/^network\.domain: cannot change/)]);
      expect(await errorsOf(cluster().replace("demo", "other"))).toEqual([expect.stringMatching(/^name: cannot/)]);
    });

    test("shows drift at its attribute, and puts back the default of what the configuration does not name", async () => {
      await user.quorate(
        "apply",
        "--no-merge",
        "-f",
        user.write("drift.yaml", { name: "demo", maxUnavailable: 3, patience: 2 }),
      );
      await tofu.write(cluster(block("network", 'domain = "example.test"'), "max_unavailable = 2")).plan();
      expect(await tofu.savedChange()).toMatchObject({
        actions: ["update"],
        before: { max_unavailable: 3, patience: 2 },
        after: { max_unavailable: 2, patience: null },
      });
      await tofu.applySaved();
      expect(await user.json("spec", "demo")).not.toHaveProperty("patience");
    });

    test.each([
      ["another state folder", () => ({ QUORATE_HOME: userForTest().home }), /made by another daemon/],
      ["a daemon that cannot be reached", () => ({ QUORATE_URL: "nats://127.0.0.1:1" }), /Cannot connect/],
    ])("does not take %s for a deleted cluster", async (_, elsewhere, error) => {
      const { errors } = await tofu.try(["apply", "-auto-approve"], { env: elsewhere() });
      expect(errors).toEqual([expect.stringMatching(error)]);
      expect(tofu.attributes().name).toBe("demo");
    });

    test("takes over no cluster that another has made, and plans one that is gone anew", async () => {
      const other = await new Workspace(user, env, join(user.folder, "other")).init();
      const { errors } = await other.write(cluster()).try(["apply", "-auto-approve"]);
      expect(errors).toEqual([expect.stringMatching(/^A cluster named demo exists already/)]);
      await user.quorate("delete", "demo", "--yes");
      expect(await tofu.plan()).toMatchObject({ planned: ["create quorate_cluster.this"], errors: [] });
    });
  });
});
