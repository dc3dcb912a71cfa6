// kube-router, as a firewall alone. It writes rules of iptables, and so works beside any pod network that routes.
import { familiesOf } from "@quorate/sdk/internal";
import { isNodePortRange, kubeProxyTools } from "../../cluster/addons.ts";
import {
  account,
  allow,
  type Component,
  fromPod,
  onEveryNode,
  onlyWith,
  probes,
  viaEndpoint,
  WATCH,
} from "./objects.ts";
import startFirewallScript from "./start-firewall.sh";

const LOCK = "/run/xtables.lock";

export const networkPolicy: Component<"networkPolicy"> = {
  level: "privileged",
  objects({ record, namespace, images, down }) {
    const { network, kubeadm } = record.spec;
    const nodePorts = kubeadm?.clusterConfiguration?.apiServer?.extraArgs?.filter(isNodePortRange) ?? [];
    const container = {
      image: images.kubeRouter,
      command: ["sh", "-c", startFirewallScript, "kube-router"],
      args: [
        "--run-router=false",
        "--run-service-proxy=false",
        "--enable-cni=false",
        `--service-cluster-ip-range=${network.serviceCIDR}`,
        ...(["ipv4", "ipv6"] as const).map(
          (family) => `--enable-${family}=${familiesOf({ network }).includes(family)}`,
        ),
        ...nodePorts.map(({ name, value }) => `--${name}=${value}`),
      ],
      env: [
        fromPod("NODE_NAME", "spec.nodeName"),
        { name: "KUBE_PROXY_TOOLS", value: kubeProxyTools(record.spec).join(" ") },
        ...viaEndpoint(record),
      ],
      securityContext: onlyWith("NET_ADMIN", "NET_RAW"),
      volumeMounts: [{ name: "lock", mountPath: LOCK }],
      ...probes({ path: "/healthz", port: 20_244 }),
    };
    const pod = { hostNetwork: true, volumes: [{ name: "lock", hostPath: { path: LOCK, type: "FileOrCreate" } }] };
    return [
      ...account("kube-router", namespace, [
        allow("", ["endpoints", "namespaces", "nodes", "pods", "services"], WATCH),
        allow("", ["nodes"], ["get"]),
        allow("discovery.k8s.io", ["endpointslices"], WATCH),
        allow("networking.k8s.io", ["networkpolicies"], WATCH),
      ]),
      onEveryNode({ name: "kube-router", namespace, memory: "32Mi", container, pod }, down),
    ];
  },
};
