import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { kubeProxyTools } from "../../cluster/addons.ts";
import { builtCluster } from "../../cluster/cluster.fixture.ts";
import script from "./start-firewall.sh";

/** A node whose kube-proxy has synced each family after that many pauses. kube-router says when it was started. */
const NODE = `pauses=0
sleep() { pauses=$((pauses + 1)); }
ipset() { :; }
iptables-restore() { cat >/dev/null; }
iptables() { [[ $* != *KUBE-MARK-MASQ ]] || ((pauses >= ipv4)); }
ip6tables() { ((pauses >= ipv6)); }
exec() { echo "$1 after $pauses"; }
`;

test.each([
  ["once kube-proxy has synced", {}, 3, 3],
  ["once it has synced both families", { network: { ipFamily: "dual" } }, 3, 5],
  ["in the end, if it never does", {}, 1000, 100],
  ["at once beside another mode", { kubeadm: { kubeProxyConfiguration: { mode: "nftables" } } }, 1000, 0],
  ["at once with no kube-proxy", { kubeadm: { clusterConfiguration: { proxy: { disabled: true } } } }, 1000, 0],
])("starts kube-router %s", (_, spec, ipv4, pauses) => {
  const KUBE_PROXY_TOOLS = kubeProxyTools(builtCluster(spec).spec).join(" ");
  const env = { PATH: process.env.PATH, KUBE_PROXY_TOOLS, ipv4: String(ipv4), ipv6: "5" };
  const said = execFileSync("bash", ["--norc", "-c", NODE + script], { env, encoding: "utf8" });
  expect(said).toBe(`kube-router after ${pauses}\n`);
});
