import { readdirSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  ECHO,
  helm,
  networkChart,
  packEcho,
  serveRegistry,
  serveRepository,
  withOwnHelm,
  writeChart,
} from "../support/charts.ts";
import { eventually } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-charts";
const SECRET = "correct horse battery";

/** A pod that is ready once the ConfigMap `open` exists, and a hook that only an install runs. */
const GATED = {
  "templates/pod.yaml": {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "gated" },
    spec: {
      terminationGracePeriodSeconds: 0,
      containers: [
        {
          name: "sleep",
          image: "docker.io/library/busybox:stable",
          command: ["sleep", "3600"],
          envFrom: [{ configMapRef: { name: "open" } }],
        },
      ],
    },
  },
  "templates/hook.yaml": {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "installed", annotations: { "helm.sh/hook": "post-install" } },
  },
};

describeWith(
  [...CLUSTERS, "helm", "docker-registry"],
  "a cluster with charts, of which the first is its pod network",
  () => {
    const user = withOwnHelm(userForSuite());
    let charts = [];
    const network = networkChart(user);
    const fileOf = (list) =>
      user.write("cluster.yaml", { name: NAME, network: { cni: "none" }, charts: [network, ...list] });
    const apply = (list, ...flags) => user.try(["apply", "-f", fileOf(list), ...flags]);
    const applied = (list, ...flags) => user.quorate("apply", "-f", fileOf(list), ...flags);
    const planOf = (list) => user.json("apply", "-f", fileOf(list), "--dry-run");
    const echoOf = async (name, namespace = "default") => {
      const { values, version } = (await user.get("configmap", name, "-n", namespace)).data;
      return { version, ...JSON.parse(values) };
    };
    const releases = async () => {
      const listed = JSON.parse(await helm(user, "list", "-A", "--deployed", "--failed", "--pending", "--output=json"));
      return Object.fromEntries(listed.map(({ name, status, revision }) => [name, `${status} ${revision}`]));
    };

    test("installs them from a folder, an archive, a repository and a registry, whatever the daemon's variables say", async () => {
      const archives = await packEcho(user, "1.0.0", "2.0.0");
      const [{ url }, registry] = [await serveRepository(user), await serveRegistry(user, ...archives)];
      user.write("one.yaml", { from: "the first file", first: true, second: false });
      user.write("two.yaml", { from: "the second file", second: true });
      charts = [
        {
          name: "folder",
          chart: writeChart(user, "web", { ...ECHO, ".helmignore": "*.swp\n" }),
          namespace: "web",
          valuesFiles: ["one.yaml", "two.yaml"],
          values: { from: "the cluster file", login: SECRET, replicas: 2, country: "no" },
        },
        { name: "archive", chart: archives[0], values: { from: null } },
        { name: "repository", chart: "echo", repo: url },
        { name: "registry", chart: `${registry}/echo`, version: "1.0.0" },
      ];
      const env = {
        HELM_KUBEAPISERVER: url,
        HELM_KUBECONTEXT: "other",
        HELM_NAMESPACE: "other",
        HELM_DRIVER: "memory",
      };
      // Only a daemon in the foreground inherits them.
      user.start(["daemon", "run"], { env });
      await eventually(() => user.quorate("daemon", "status"));
      await applied(charts);
      expect(await releases()).toEqual(
        Object.fromEntries([network, ...charts].map(({ name }) => [name, "deployed 1"])),
      );
      expect(await echoOf("folder", "web")).toEqual({
        version: "1.0.0",
        first: true,
        second: true,
        ...charts[0].values,
      });
      expect((await echoOf("archive")).from ?? null).toBeNull();
      expect(await echoOf("repository")).toEqual({ version: "2.0.0", from: "the chart" });
      expect(await echoOf("registry")).toEqual({ version: "1.0.0", from: "the chart" });
    });

    test("has an empty plan with the repository and the registry gone, files touched, and the masked spec as the file", async () => {
      utimesSync(join(user.folder, "charts/web/values.yaml"), 1, 1);
      user.write("charts/web/.values.swp", "ignored");
      expect(await planOf(charts)).toMatchObject({ changes: [], steps: [] });
      const spec = await user.quorate("spec", NAME);
      expect(spec).not.toContain(SECRET);
      expect(await user.json("apply", "-f", user.write("spec.yaml", spec), "--dry-run")).toMatchObject({ changes: [] });
    });

    test("shows edits, and upgrades only that release, over a change by hand", async () => {
      await user.kubectl("patch", "configmap", "folder", "-n", "web", '--patch={"data":{"values":"{}"}}');
      user.write("charts/web/values.yaml", { added: 1 });
      user.write("two.yaml", {});
      charts[0].values = { replicas: 3 };
      const { changes, steps, losses } = await planOf(charts);
      expect(changes.map(({ path }) => path.replace("charts[folder].", ""))).toEqual([
        ...["from", "login", "replicas", "country"].map((key) => `values.${key}`),
        "files[values.yaml]",
        "valuesFiles[1].content",
      ]);
      expect([steps.map(({ title }) => title), losses]).toEqual([["upgrade the chart folder"], []]);
      await applied(charts);
      const merged = { added: 1, from: "the first file", first: true, second: false, replicas: 3 };
      expect(await echoOf("folder", "web")).toEqual({ version: "1.0.0", ...merged });
    });

    test("gives Helm's cause without the value that it quotes, and goes on once the chart is right", async () => {
      const named = {
        "templates/named.yaml": "apiVersion: v1\nkind: Secret\nmetadata: { name: {{ .Values.login }} }\n",
      };
      const chart = { name: "failing", chart: writeChart(user, "named", named) };
      const { status, stderr } = await apply([...charts, { ...chart, values: { login: SECRET } }]);
      expect([status, stderr]).toEqual([1, expect.stringMatching(/default\/failing: .*Invalid value.*chart-failed/s)]);
      const shown = [stderr, await user.quorate("events", NAME, "--json"), await user.quorate("daemon", "logs")];
      expect(shown.join() + (await user.try(["status", NAME, "--json"])).stdout).not.toContain(SECRET);
      charts.push({ ...chart, values: { login: "valid" } });
      await applied(charts);
      await user.get("secret", "valid");
    });

    test("names the pod that a release has waited for in vain", async () => {
      const chart = { name: "gated", chart: writeChart(user, "gated", GATED), namespace: "gated" };
      const { stderr } = await apply([...charts, { ...chart, timeout: "15s" }]);
      expect(stderr).toMatch(/Error: .*the pod gated is not ready .*configmap "open" not found.*longer `timeout`/s);
      charts.push(chart);
    });

    test("finishes an install, with its hooks and without the user's files, after kill -9 of the daemon", async () => {
      const { operation } = await user.json("apply", "-f", fileOf(charts), "--detach");
      await eventually(async () => expect((await releases()).gated).toBe("pending-install 1"));
      const helms = async () => (await attempt("pgrep", ["-af", `${user.home}/helm-workspaces/`])).stdout;
      expect(await helms()).toMatch(/ upgrade /);
      process.kill((await user.json("daemon", "status")).pid, "SIGKILL");
      await eventually(async () => expect(await helms()).toBe(""));
      expect((await releases()).gated).toBe("pending-install 1");

      renameSync(join(user.folder, "charts"), join(user.folder, "away"));
      await user.kubectl("create", "configmap", "open", "-n", "gated");
      expect((await user.json("wait", NAME)).operation).toMatchObject({ id: operation.id, state: "succeeded" });
      expect((await releases()).gated).toBe("deployed 1");
      await user.get("configmap", "installed", "-n", "gated");
      expect(readdirSync(join(user.home, "helm-workspaces"))).toEqual([]);
      await user.quorate("repair", NAME, "--yes");
      renameSync(join(user.folder, "away"), join(user.folder, "charts"));
    });

    test("leaves a rollback by hand, and puts back a release that was uninstalled", async () => {
      await helm(user, "rollback", "folder", "1", "-n", "web");
      await helm(user, "uninstall", "registry");
      expect((await planOf(charts)).steps.map(({ title }) => title)).toEqual(["install the chart registry"]);
      await applied(charts);
      expect(await releases()).toMatchObject({ folder: "deployed 3", registry: "deployed 1" });
    });

    test("neither takes over nor uninstalls a release that it did not make", async () => {
      await helm(user, "uninstall", "archive");
      await helm(user, "install", "archive", "./charts/web");
      expect(await apply(charts)).toMatchObject({ status: 2, stderr: expect.stringContaining("[foreign-release]") });
      charts = charts.filter(({ name }) => name !== "archive");
      expect((await apply(charts, "--yes")).stderr).toContain("no longer the one that Quorate installed");
      expect((await releases()).archive).toBe("deployed 1");
    });

    test("names the volume that goes with a dropped chart, and refuses that loss while it is protected", async () => {
      const size = { storage: "1Mi" };
      const spec = { storageClassName: "", accessModes: ["ReadWriteOnce"] };
      const object = (kind, more) => ({
        apiVersion: "v1",
        kind,
        metadata: { name: "data" },
        spec: { ...spec, ...more },
      });
      const chart = writeChart(user, "stateful", {
        "templates/volume.yaml": object("PersistentVolume", { capacity: size, hostPath: { path: "/tmp" } }),
        "templates/claim.yaml": object("PersistentVolumeClaim", { resources: { requests: size }, volumeName: "data" }),
      });
      const protect = (on) => user.quorate("apply", "-f", user.write("protect.yaml", { name: NAME, protect: on }));
      await applied([...charts, { name: "stateful", chart }]);
      expect(await planOf(charts)).toMatchObject({ lostVolumes: ["data (default/data)"] });
      await protect(true);
      expect(await apply(charts, "--yes")).toMatchObject({ status: 2, stderr: expect.stringContaining("[protected]") });
      await protect(false);
    });

    test("uninstalls dropped charts only when that is confirmed, and again after a restore has brought them back", async () => {
      const { id } = (await user.json("snapshot", "save", NAME)).snapshot;
      const refused = { status: 2, stderr: expect.stringMatching(/uninstalls the Helm releases .*web\/folder/) };
      expect(await apply([])).toMatchObject(refused);
      await applied([], "--yes");
      expect(Object.keys(await releases())).toEqual(["archive", "network"]);
      expect(await planOf([])).toMatchObject({ losses: [], steps: [] });

      await user.quorate("snapshot", "restore", NAME, id, "--yes");
      expect(await releases()).toHaveProperty("folder");
      expect(await apply([])).toMatchObject(refused);
    });
  },
);
