// Charts, and the places that serve them.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { freePort } from "../../packages/sdk/src/index.ts";
import { eventually } from "./cluster.ts";
import { serving } from "./http.ts";
import { run, start } from "./run.ts";

/** Helm as the user runs it by hand. */
export const helm = (user, ...args) => run("helm", args, { env: user.env, cwd: user.folder });

/** Keeps the user's Helm from the logins and repositories of whoever runs the tests. */
export function withOwnHelm(user) {
  Object.assign(user.env, { HELM_CONFIG_HOME: join(user.folder, "helm"), HELM_CACHE_HOME: join(user.folder, "cache") });
  return user;
}

/** Writes charts/NAME, and returns that path. */
export function writeChart(user, name, files, version = "1.0.0") {
  for (const [file, content] of Object.entries({ "Chart.yaml": { apiVersion: "v2", name, version }, ...files })) {
    mkdirSync(dirname(join(user.folder, "charts", name, file)), { recursive: true });
    user.write(join("charts", name, file), content);
  }
  return `./charts/${name}`;
}

/** A ConfigMap that is named for the release, and has its values and the chart's version. */
export const ECHO = {
  "values.yaml": { from: "the chart" },
  "templates/echo.yaml": `apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name | quote }} }
data: { values: {{ toJson .Values | quote }}, version: {{ .Chart.Version | quote }} }
`,
};

/** Packs each version of the chart `echo` into packed/, and returns the archives' paths. */
export async function packEcho(user, ...versions) {
  for (const version of versions)
    await helm(user, "package", writeChart(user, "echo", ECHO, version), "--destination=packed");
  return versions.map((version) => `./packed/echo-${version}.tgz`);
}

/** Serves packed/ as a repository until the test ends. With `login`, it asks for that USER:PASSWORD. */
export async function serveRepository(user, login) {
  await helm(user, "repo", "index", "packed");
  const requests = [];
  const url = await serving(({ url, headers }, response) => {
    requests.push(url);
    if (login && headers.authorization !== `Basic ${btoa(login)}`) return response.writeHead(401).end();
    try {
      response.end(readFileSync(join(user.folder, "packed", url.split("?")[0])));
    } catch {
      response.writeHead(404).end();
    }
  });
  return { url, requests };
}

/** Runs a registry with these archives until the test ends, and returns the URL that they are below. */
export async function serveRegistry(user, ...archives) {
  const addr = `127.0.0.1:${await freePort()}`;
  const config = user.write("registry.yaml", { version: "0.1", storage: { inmemory: {} }, http: { addr } });
  const { child, ended } = start("docker-registry", ["serve", config]);
  onTestFinished(() => child.kill() && ended);
  await eventually(async () => expect((await fetch(`http://${addr}/v2/`)).ok).toBe(true));
  for (const archive of archives) await helm(user, "push", "--plain-http", archive, `oci://${addr}/charts`);
  return `oci://${addr}/charts`;
}

/** Installs its configuration as Flannel or Calico would, from a DaemonSet on the host's network. */
function podNetwork() {
  const config = {
    cniVersion: "1.0.0",
    name: "own",
    plugins: [{ type: "ptp", ipam: { type: "host-local", subnet: "10.244.0.0/24", routes: [{ dst: "0.0.0.0/0" }] } }],
  };
  const command = ["sh", "-c", `echo '${JSON.stringify(config)}' >/cni/10-own.conflist; sleep 3600`];
  const spec = {
    hostNetwork: true,
    tolerations: [{ operator: "Exists" }],
    volumes: [{ name: "cni", hostPath: { path: "/etc/cni/net.d", type: "DirectoryOrCreate" } }],
    containers: [
      {
        name: "install",
        image: "docker.io/library/busybox:stable",
        command,
        volumeMounts: [{ name: "cni", mountPath: "/cni" }],
      },
    ],
  };
  const labels = { app: "network" };
  return {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: "network" },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

/** An entry for `charts` that gives one node its pod network. */
export const networkChart = (user) => ({
  name: "network",
  chart: writeChart(user, "network", { "templates/network.yaml": podNetwork() }),
});
