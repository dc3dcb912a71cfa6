// Whether pods and Services work in each address family.
import { isIPv6 } from "node:net";
import { expect } from "vitest";
import { eventually } from "./cluster.ts";
import { startWebServers } from "./hosts.ts";

export const NODE_PORT = 30_080;

const familiesOf = (addresses) => addresses.map((address) => (isIPv6(address) ? "IPv6" : "IPv4"));
const urlOf = (address, port = 80) => `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;

/** A web server on each node, and the Service `web` for the one on the agent. Returns that pod's name. */
export async function startWebServices(user, agent) {
  await startWebServers(user);
  const pod = await eventually(async () => {
    const { items } = await user.get("pods", "-l", "app=web", "--field-selector", `spec.nodeName=${agent}`);
    return items[0].metadata.name;
  });
  await user.kubectl("label", "pod", pod, "serves=web");
  const spec = {
    type: "NodePort",
    ipFamilyPolicy: "PreferDualStack",
    selector: { serves: "web" },
    ports: [{ port: 80, nodePort: NODE_PORT }],
  };
  const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec };
  await user.kubectl("apply", "-f", user.write("service.yaml", service));
  return pod;
}

/** Each pod reaches every pod, and the Service by its addresses, its name and each node's port, in just these families. */
export const expectFamilies = (user, families) =>
  eventually(async () => {
    const [{ items: nodes }, { items: pods }, service] = await Promise.all([
      user.get("nodes"),
      user.get("pods", "-l", "app=web"),
      user.get("service", "web"),
    ]);
    const ofNodes = nodes.map(({ status }) =>
      status.addresses.flatMap(({ type, address }) => (type === "InternalIP" ? address : [])),
    );
    const ofPods = pods.map(({ status }) => status.podIPs.map(({ ip }) => ip));
    for (const addresses of [...ofNodes, ...ofPods, service.spec.clusterIPs])
      expect(familiesOf(addresses)).toEqual(families);
    expect(pods).toHaveLength(nodes.length);

    const behind = pods.find(({ metadata }) => metadata.labels.serves).metadata.name;
    const served = [...service.spec.clusterIPs, "web"].map((host) => urlOf(host));
    const wanted = [
      ...pods.flatMap(({ metadata }, index) => ofPods[index].map((ip) => [urlOf(ip), metadata.name])),
      ...[...served, ...ofNodes.flat().map((ip) => urlOf(ip, NODE_PORT))].map((url) => [url, behind]),
    ];
    const fetching = 'for url; do echo "$url $(busybox timeout 2 wget -qO- "$url")"; done';
    for (const { metadata } of pods) {
      const said = await user.kubectl(
        "exec",
        metadata.name,
        "--",
        "sh",
        "-c",
        fetching,
        "-",
        ...wanted.map(([url]) => url),
      );
      expect(said.split("\n")).toEqual(wanted.map((pair) => pair.join(" ")));
    }
  });
