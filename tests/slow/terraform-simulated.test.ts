import { beforeAll, expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { addSimulatedDriver } from "../support/simulated.ts";
import { block, clusterBlock, providerForSuite, TERRAFORM, Workspace } from "../support/terraform.ts";
import { userForSuite, userForTest } from "../support/user.ts";

describeWith(TERRAFORM, "the Terraform provider, on simulated machines", () => {
  const user = userForSuite();
  const env = providerForSuite();
  const tofu = new Workspace(user, env);
  const cluster = (...body) => clusterBlock("demo", block("driver", 'name = "simulated"'), ...body);
  const mirrored = (mirror) => cluster(block("registries", 'host = "a.test"', `mirrors = [${mirror}]`));
  const storedHosts = async () => (await user.json("spec", "demo")).registries.map(({ host }) => host);

  beforeAll(() => Promise.all([addSimulatedDriver(user), tofu.init()]));

  test("stops before a loss that has come about since the plan", async () => {
    await tofu.apply(cluster());
    await tofu.write(mirrored('"https://m.test"')).plan();
    const registries = [{ host: "theirs.test", insecure: true }];
    await user.quorate("apply", "-f", user.write("drift.yaml", { name: "demo", registries }));
    expect((await tofu.try(["apply", "saved"])).errors.join()).toContain("confirmed_losses");
    expect(await storedHosts()).toEqual(["theirs.test"]);
  });

  test("confirms no loss for a plan with unknown values, and shows it in the next", async () => {
    const late =
      block('resource "terraform_data" "late"', 'input = "https://m.test"') + mirrored("terraform_data.late.output");
    const { errors, warnings } = await tofu.write(late).try(["apply", "-auto-approve"]);
    expect([errors.join(), warnings.join()]).toEqual([
      expect.stringContaining("confirmed_losses"),
      expect.stringContaining("has no dry run"),
    ]);
    expect((await tofu.apply(late)).warnings.join()).toMatch(/This removes registries .*theirs/);
    expect(await storedHosts()).toEqual(["a.test"]);
    // The value is unknown again, and turns out to change nothing.
    expect((await tofu.try(["apply", "-auto-approve", "-replace=terraform_data.late"])).errors).toEqual([]);
  });

  test("applies a file whose content has changed, and says so", async () => {
    const configuration = cluster(block("files", 'source = "motd"', 'path = "/etc/motd"'));
    user.write("motd", "one");
    await tofu.apply(configuration);
    user.write("motd", "two");
    const { planned, warnings } = await tofu.apply(configuration);
    expect([planned, warnings.join()]).toEqual([["update quorate_cluster.this"], expect.stringContaining("/etc/motd")]);
  });

  test("keeps text that looks like a variable", async () => {
    await tofu.apply(cluster(block("files", 'content = "$${HOME} ${"$"}$${HOME}"', 'path = "/etc/motd"')));
    expect(JSON.parse(user.homeFiles().get(`${user.home}/clusters/demo.json`)).spec.files[0].content).toBe(
      "${HOME} $${HOME}",
    );
  });

  test("refuses in the plan to destroy a protected cluster", async () => {
    await tofu.apply(cluster("protect = true"));
    expect((await tofu.plan("-destroy")).errors).toEqual([expect.stringMatching(/^demo is protected/)]);
  });

  test("replaces a cluster when that is asked for", async () => {
    await tofu.apply(cluster());
    const ids = [tofu.attributes().id];
    expect((await tofu.plan("-replace=quorate_cluster.this")).planned).toEqual(["replace quorate_cluster.this"]);
    await tofu.applySaved();
    ids.push(tofu.attributes().id);
    await tofu.run("taint", "quorate_cluster.this");
    await tofu.apply(cluster(block("network", 'domain = "example.test"')));
    expect(new Set([...ids, tofu.attributes().id]).size).toBe(3);
  });

  test("reads a cluster as a viewer of a daemon elsewhere, and grows it as an admin", async () => {
    const far = await new Workspace(userForTest(), env).init();
    const loginAs = async (role) => {
      const { env: bus } = await user.json("daemon", "user", "add", role, "--role", role);
      return block(
        'provider "quorate"',
        `url = "${bus.QUORATE_URL}"`,
        `user = "${role}"`,
        `password = "${bus.NATS_PASSWORD}"`,
      );
    };
    await far.apply((await loginAs("viewer")) + block('data "quorate_cluster" "this"', 'name = "demo"'));
    expect(far.attributes("quorate_cluster", "data")).toMatchObject({
      id: tofu.attributes().id,
      phase: "Ready",
      nodes: [{ name: "demo-server-1", role: "server", ready: true }],
    });

    const imported = block("import", "to = quorate_cluster.this", 'id = "demo"');
    await far.apply(
      (await loginAs("admin")) + imported + cluster("servers = 3", block("network", 'domain = "example.test"')),
    );
    expect(await user.json("status", "demo")).toMatchObject({ servers: 3, faultTolerance: 1 });
  });
});
