// Reading charts with a real Helm, as far as the plan. tests/slow/charts.test.ts installs them.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { HELM } from "../../packages/core/src/charts/helm-program.ts";
import { sha256 } from "../../packages/sdk/src/index.ts";
import { ECHO, helm, packEcho, serveRegistry, serveRepository, withOwnHelm, writeChart } from "../support/charts.ts";
import { serving } from "../support/http.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { addSimulatedDriver } from "../support/simulated.ts";
import { userForSuite, userForTest } from "../support/user.ts";

const SECRET = "hunter2-hunter2";

function dryRun(user, charts) {
  const file = user.write("cluster.yaml", { name: "demo", driver: "simulated", charts });
  return user.try(["apply", "-f", file, "--dry-run", "--json"], { cwd: "/" });
}

describeWith(["nats-server", "helm", "docker-registry"], "a plan with charts", () => {
  const user = withOwnHelm(userForSuite());
  let archives: string[];
  const packagesIn = ({ stdout }) =>
    JSON.parse(stdout).changes?.flatMap(({ path, to }) => (path.endsWith("].package") ? to : [])) ?? stdout;

  beforeAll(async () => {
    await addSimulatedDriver(user);
    archives = await packEcho(user, "1.0.0", "1.1.0", "2.0.0");
  });

  test("names what each kind of source has, and ends with the charts in their order", async () => {
    const [{ url }, registry] = [await serveRepository(user), await serveRegistry(user, ...archives)];
    const charts = [
      { name: "folder", chart: writeChart(user, "web", ECHO), values: { token: SECRET } },
      { name: "archive", chart: archives[0] },
      { name: "url", chart: `${url}/echo-1.1.0.tgz` },
      { name: "newest", chart: "echo", repo: url },
      { name: "range", chart: "echo", repo: url, version: "^1" },
      { name: "registry", chart: `${registry}/echo`, version: "1.0.0" },
      { name: "registry-as-repo", chart: "echo", repo: registry },
    ];
    const planned = await dryRun(user, charts);
    const versions = ["1.0.0", "1.1.0", "2.0.0", "1.1.0", "1.0.0", "2.0.0"];
    expect(packagesIn(planned)).toEqual(["web 1.0.0", ...versions.map((version) => `echo ${version}`)]);
    const last = JSON.parse(planned.stdout).steps.slice(-charts.length);
    expect(last.map(({ title }) => title)).toEqual(charts.map(({ name }) => `install the chart ${name}`));
    expect(planned.stdout).not.toContain(SECRET);
    expect(readdirSync(join(user.home, "helm-workspaces"))).toEqual([]);
  });

  test("uses the login of a repository that the user has added to Helm", async () => {
    const { url } = await serveRepository(user, `me:${SECRET}`);
    const charts = [{ name: "private", chart: "echo", repo: url }];
    expect((await dryRun(user, charts)).stdout).toMatch(/bad-chart.*401.*helm repo add/s);
    await helm(user, "repo", "add", "mine", `${url}/`, "--username=me", `--password=${SECRET}`);
    const other = { name: "public", chart: "echo", repo: (await serveRepository(user)).url, version: "1.0.0" };
    expect(packagesIn(await dryRun(user, [...charts, other]))).toEqual(["echo 2.0.0", "echo 1.0.0"]);
  });

  test("is refused with the cause when a chart or its values cannot be read", async () => {
    const { url } = await serveRepository(user);
    const needy = { apiVersion: "v2", name: "needy", version: "1.0.0", dependencies: [{ name: "db", version: "1" }] };
    const valuesFiles = [user.write("bad.yaml", `a: 1\npassword: ${SECRET}: x\n`)];
    for (const [chart, cause, code = "bad-chart"] of [
      [{ chart: "./packed" }, /must be a folder that has a Chart.yaml/],
      [{ chart: user.write("text.tgz", "no archive") }, /text.tgz.*does not appear to be a/],
      [{ chart: writeChart(user, "needy", { "Chart.yaml": needy }) }, /helm dependency build/],
      [{ chart: "echo", repo: url, version: "3.0.0" }, /3\.0\.0.* not found/],
      [{ chart: `${url}/gone.tgz?signature=${SECRET}` }, /404/, "download-failed"],
      [{ chart: archives[0], valuesFiles }, /bad.yaml.*line 2/],
    ]) {
      const { status, stdout } = await dryRun(user, [{ name: "web", ...chart }]);
      expect([status, stdout]).toEqual([2, expect.stringMatching(cause)]);
      expect(stdout).toContain(code);
      expect(stdout).not.toContain(SECRET);
    }
  });
});

describeWith(["nats-server", "helm"], "a daemon that finds only an old Helm", () => {
  test("says what to do without a download, and otherwise downloads the release once", async () => {
    const user = userForTest();
    const { archive, sums, binary } = HELM.files;
    const which = (program) => run("sh", ["-c", `command -v ${program}`]);
    mkdirSync(join(user.folder, binary, ".."));
    chmodSync(user.write(binary, `#!/bin/sh\nexec ${await which("helm")} "$@"\n`), 0o755);
    chmodSync(user.write("helm", "#!/bin/sh\necho v3.12.3+g3a31588\n"), 0o755);
    await run("tar", ["-czf", archive, binary], { cwd: user.folder });
    const packed = readFileSync(join(user.folder, archive));
    const files = {};
    const mirror = await serving(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
    mkdirSync(user.home);
    user.write("home/config.yaml", { nats: { server: await which("nats-server") }, helm: { mirror } });
    Object.assign(user.env, { PATH: user.folder, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" });
    await addSimulatedDriver(user);

    const charts = [{ name: "web", chart: writeChart(user, "web", ECHO) }];
    expect((await dryRun(user, charts)).stdout).toMatch(/no-helm.*HTTP 404.*Install a current helm/s);
    Object.assign(files, { [`/${archive}`]: packed, [`/${sums}`]: `${sha256(packed)}\n` });
    expect((await dryRun(user, charts)).status).toBe(0);
    expect(existsSync(join(user.home, "bin", `helm-${HELM.version}`))).toBe(true);
    delete files[`/${archive}`];
    expect((await dryRun(user, charts)).status).toBe(0);
  });
});
