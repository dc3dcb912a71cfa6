// What a cluster with five add-ons and the chart of examples/charts/shop must do, seen from outside.
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { awaitPhase, eventually } from "./cluster.ts";
import { cutOff, on, startWebServers } from "./hosts.ts";
import { opensslCa } from "./openssl.ts";
import { run } from "./run.ts";
import { keepTrying } from "./traffic.ts";
import { runPod } from "./web.ts";

const PAGE = /^opened by store-/;
const BUSYBOX = "docker.io/library/busybox:stable";

export const read = (address, ...more) =>
  run("curl", ["-sSf", "--noproxy", "*", "-m", "1", ...more, `http://${address}`]);

/** `entry` gives the address, and the two ports, at which the ingress controller is reached without a load balancer. */
export function testShop(user, name, entry) {
  const kubectl = (...args) => user.kubectl("-n", "shop", ...args);
  const addressOf = async (...object) => (await user.get(...object)).status.loadBalancer.ingress[0].ip;
  const podsOf = async (app) => (await user.get("pods", "-n", "shop", "-l", `app=${app}`)).items;
  const wget = (url) => ["--", "busybox", "timeout", "3", "wget", "-qO-", url];
  let page = "";

  test("has its add-ons ready, and nothing left to do", async () => {
    const { phase, addons, notes } = await user.json("status", name);
    expect([phase, notes, addons.filter(({ ready }) => ready).length]).toEqual(["Ready", [], 5]);
    expect((await user.json("apply", name, "--dry-run")).steps).toEqual([]);
    await user.quorate("daemon", "stop");
  });

  test("gives each LoadBalancer Service an address of its own", async () => {
    const address = await addressOf("service", "web", "-n", "shop");
    page = await eventually(() => read(address));
    expect(page).toMatch(PAGE);
    expect(await addressOf("service", "traefik", "-n", "quorate-ingress")).not.toBe(address);
  });

  test("serves the Ingress at its address and on the nodes' ports, also with its own certificate", async () => {
    const { address, http, https } = entry();
    for (const place of [await eventually(() => addressOf("ingress", "web", "-n", "shop")), `${address}:${http}`])
      expect(await eventually(() => read(place, "-H", "Host: localhost"))).toBe(page);

    const { certFile, keyFile } = opensslCa(user.folder, "shop", { more: ["-addext", "subjectAltName=DNS:localhost"] });
    await kubectl("create", "secret", "tls", "shop-tls", "--cert", certFile, "--key", keyFile);
    const options = { host: address, port: https, servername: "localhost", headers: { host: "localhost" } };
    const secure = () =>
      new Promise((resolve, reject) =>
        get({ ...options, ca: readFileSync(certFile), agent: false }, resolve).on("error", reject),
      ).then(text);
    expect((await eventually(secure)).trim()).toBe(page);
  });

  test("keeps a volume's data for the next pod", async () => {
    await kubectl("delete", "pod", "-l", "app=store");
    expect(await eventually(() => kubectl("exec", "deployment/store", "--", "cat", "/data/index.html"))).toBe(page);
    expect(page).not.toContain((await podsOf("store"))[0].metadata.name);
  });

  test("enforces a policy's ingress and egress rules, across nodes", async () => {
    const [store] = await podsOf("store");
    const { items: nodes } = await user.get("nodes");
    const nodeName = nodes.map(({ metadata }) => metadata.name).find((node) => node !== store.spec.nodeName);
    const command = ["sh", "-c", "echo other >/tmp/index.html; httpd -f -h /tmp"];
    await runPod(user, "other", { image: BUSYBOX, command }, { nodeName });
    const other = `http://${(await user.get("pod", "other")).status.podIP}`;
    const fromOther = (service) => user.tryKubectl("exec", "other", ...wget(`http://${service}.shop`));
    const from = (app, url) => user.tryKubectl("-n", "shop", "exec", `deployment/${app}`, ...wget(url));
    const refused = { status: 1, stderr: expect.stringContaining("Connection refused") };

    expect((await fromOther("web")).stdout).toMatch(PAGE);
    expect(await fromOther("store")).toMatchObject(refused);
    expect((await from("web", "http://store")).stdout).toMatch(PAGE);
    expect((await from("store", other)).stdout).toBe("other\n");
    expect(await from("web", other)).toMatchObject(refused);
  });

  test("scales on the metrics of verified kubelets", async () => {
    await eventually(async () => expect(await podsOf("web")).toHaveLength(2));
    const { items: nodes } = await user.get("nodes");
    const top = await user.kubectl("top", "nodes", "--no-headers");
    expect(top.match(/^\S+ +\d+m /gm)).toHaveLength(nodes.length);
    const server = await user.get("deployment", "metrics-server", "-n", "quorate-metrics");
    expect(JSON.stringify([server, await user.get("apiservice", "v1beta1.metrics.k8s.io")])).not.toMatch(/insecure/i);
  });

  test("refuses no add-on anything that it asks of the API", async () => {
    const { items } = await user.get("pods", "--all-namespaces");
    const pods = items.map(({ metadata }) => metadata).filter(({ namespace }) => namespace.startsWith("quorate-"));
    expect(new Set(pods.map(({ namespace }) => namespace)).size).toBe(5);
    for (const pod of pods) expect(await user.kubectl("logs", "-n", pod.namespace, pod.name)).not.toMatch(/forbidden/i);
  });

  test("moves a Service's address within 15 s when its node is cut off", async () => {
    await startWebServers(user);
    await user.kubectl("rollout", "status", "daemonset/web", "--timeout=90s");
    const spec = {
      type: "LoadBalancer",
      externalTrafficPolicy: "Local",
      selector: { app: "web" },
      ports: [{ port: 80 }],
    };
    await user.kubectl(
      "apply",
      "-f",
      user.write("lb.yaml", { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec }),
    );
    const address = await eventually(() => addressOf("service", "web"));
    // The address is held where the pod that answers runs.
    const pod = await eventually(() => read(address));
    const holder = (await user.get("pod", pod)).spec.nodeName;

    const stop = keepTrying(() => read(address));
    const heal = await cutOff(holder);
    await eventually(async () => expect(await read(address)).not.toBe(pod)).finally(heal);
    const { longestGapMs } = await stop();
    console.log(`With ${holder} cut off, the longest gap was ${longestGapMs} ms`);
    expect(longestGapMs).toBeLessThan(15_000);
    expect((await user.try(["daemon", "status"])).status).toBe(1);
    await awaitPhase(user, name, "Ready");
  });

  test("turns add-ons off only when told to, with the data kept and no rule or address left", async () => {
    const off = ["addons", name, "--disable", "networkPolicy,storage,loadBalancer"];
    expect(await user.try(off)).toMatchObject({ status: 2, stderr: expect.stringContaining("no longer enforced") });
    await user.quorate(...off, "--yes");

    expect(await user.kubectl("exec", "other", ...wget("http://store.shop"))).toBe(page);
    const [{ spec }] = await podsOf("store");
    expect(await on(spec.nodeName, "iptables -S")).not.toMatch(/KUBE-(ROUTER|POD-FW|NWPLCY)/);
    expect((await user.get("service", "web", "-n", "shop")).status.loadBalancer).toEqual({});
    expect(await user.kubectl("get", "storageclasses,crds", "-o", "name")).toBe("");
    const { address, http } = entry();
    expect(await eventually(() => read(`${address}:${http}`, "-H", "Host: localhost"))).toBe(page);
    const { phase, notes } = await user.json("status", name);
    expect([phase, notes]).toEqual(["Ready", [expect.stringMatching(/nothing enforces .*shop\/only-web-reads/)]]);
  });

  test("turns them on again, and puts back one that was deleted", async () => {
    await user.quorate("addons", name, "--enable", "networkPolicy", "--enable", "storage");
    await eventually(async () =>
      expect((await user.tryKubectl("exec", "other", ...wget("http://store.shop"))).status).toBe(1),
    );
    await user.kubectl("delete", "storageclass", "standard");
    expect(await user.quorate("status", name)).toMatch(
      /Degraded.*storage \(not ready\).*standard is gone.*quorate repair/s,
    );
    await user.quorate("repair", name, "--yes");
    expect(await user.quorate("addons", name)).toMatch(/storage +ready\nloadBalancer +off/);
  });
}
