// Clients that keep at it while a cluster changes under them.
import { request } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { parse } from "yaml";

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";

export function callApi(kubeconfig, method, path, body?) {
  const { clusters, users } = parse(kubeconfig);
  const [{ cluster }, { user }] = [clusters[0], users[0]];
  const [ca, cert, key] = [
    cluster["certificate-authority-data"],
    user["client-certificate-data"],
    user["client-key-data"],
  ].map((data) => Buffer.from(data, "base64"));
  const options = { method, ca, cert, key, allowPartialTrustChain: true, agent: false };
  return new Promise((resolve, reject) => {
    const headers = { "content-type": "application/json" };
    request(cluster.server + path, { ...options, headers, signal: AbortSignal.timeout(2000) }, (response) =>
      text(response).then((answer) => resolve({ status: response.statusCode, answer }), reject),
    )
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

/** Repeats `attempt`. The result ends that, and gives what succeeded, and the longest gap with its errors. */
export function keepTrying(attempt) {
  const succeeded = [];
  let [last, longestGapMs, running] = [Date.now(), 0, true];
  let [errors, gapErrors] = [[], []];
  const ended = (async () => {
    for (let count = 0; running; count++, await sleep(200)) {
      const result = await attempt(count).catch(({ message }) => void errors.push(message));
      if (Date.now() - last > longestGapMs) [longestGapMs, gapErrors] = [Date.now() - last, errors];
      if (result === undefined) continue;
      succeeded.push(result);
      [last, errors] = [Date.now(), []];
    }
  })();
  return async () => {
    running = false;
    await ended;
    return { succeeded, longestGapMs, gapErrors };
  };
}

/** Does `work` under the writes of a client that gives up on each after 2 s. None may be lost, and no gap pass 5 s. */
export async function underWrites(user, name, work) {
  const kubeconfig = await user.quorate("kubeconfig", name);
  const stream = `s${Date.now()}`;
  const stop = keepTrying(async (count) => {
    const metadata = { name: `${stream}-${count}`, labels: { stream } };
    const { status, answer } = await callApi(kubeconfig, "POST", CONFIG_MAPS, { metadata });
    if (status !== 201) throw new Error(answer);
    return metadata.name;
  });
  const result = await work().finally(stop);
  const { succeeded, longestGapMs, gapErrors } = await stop();
  console.log(`${succeeded.length} writes, and at most ${longestGapMs} ms without one`);
  const kept = new Set(
    (await user.get("configmaps", "-l", `stream=${stream}`)).items.map((each) => each.metadata.name),
  );
  expect(succeeded.length).toBeGreaterThan(10);
  expect(succeeded.filter((each) => !kept.has(each))).toEqual([]);
  expect(longestGapMs, gapErrors.join("\n")).toBeLessThanOrEqual(5000);
  return result;
}

/** Two web servers behind a Service and a disruption budget. Gives the Service's address. */
export async function deployWeb(user) {
  const [labels, metadata] = [{ app: "web" }, { name: "web" }];
  const container = {
    name: "web",
    image: "docker.io/library/busybox:stable",
    command: ["sh", "-c", "hostname >/tmp/index.html; httpd -f -h /tmp"],
    readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 },
  };
  const spec = {
    tolerations: [{ key: "node-role.kubernetes.io/control-plane", operator: "Exists" }],
    // The shell ignores SIGTERM, so a pod serves on while it is taken out of the Service.
    terminationGracePeriodSeconds: 3,
    containers: [container],
  };
  const selector = { matchLabels: labels };
  const template = { metadata: { labels }, spec };
  const items = [
    { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { replicas: 2, selector, template } },
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: labels, ports: [{ port: 80 }] } },
    { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata, spec: { selector, minAvailable: 1 } },
  ];
  await user.kubectl("apply", "-f", user.write("web.yaml", { apiVersion: "v1", kind: "List", items }));
  await user.kubectl("rollout", "status", "deployment/web", "--timeout=120s");
  return (await user.get("service", "web")).spec.clusterIP;
}
