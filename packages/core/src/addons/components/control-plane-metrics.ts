// The metrics of etcd, the scheduler and the controller manager, which listen on loopback alone. Traefik relays them on
// each server's address, at their usual ports. So nothing restarts, and no key to etcd's data is handed to Prometheus.
import { LOOPBACK } from "@quorate/sdk/internal";
import { COMPONENT_PORTS } from "../../cluster/addresses.ts";
import { type Component, fromPod, object, onEveryNode, probes, UNPRIVILEGED } from "./objects.ts";

const NAME = "control-plane";
/** These check a client's token themselves. */
const PASSED_ON = {
  scheduler: COMPONENT_PORTS["kube-scheduler"],
  controllers: COMPONENT_PORTS["kube-controller-manager"],
};
const ETCD_METRICS_PORT = 2381;

const eachPassedOn = (entry: (name: string, port: number) => object): object =>
  Object.fromEntries(Object.entries(PASSED_ON).map(([name, port]) => [name, entry(name, port)]));

const ROUTES = {
  tcp: {
    routers: eachPassedOn((name) => ({
      entryPoints: [name],
      rule: "HostSNI(`*`)",
      service: name,
      tls: { passthrough: true },
    })),
    services: eachPassedOn((_name, port) => ({ loadBalancer: { servers: [{ address: `${LOOPBACK}:${port}` }] } })),
  },
  http: {
    routers: {
      etcd: {
        entryPoints: ["etcd"],
        rule: "Path(`/metrics`) && Method(`GET`)",
        middlewares: ["authorize"],
        service: "etcd",
        tls: {},
      },
      ping: { entryPoints: ["etcd"], rule: "Path(`/ping`)", service: "ping@internal", tls: {} },
    },
    // etcd knows no tokens. Whoever may read the scheduler's metrics may read etcd's.
    middlewares: {
      authorize: {
        forwardAuth: {
          address: `https://${LOOPBACK}:${PASSED_ON.scheduler}/metrics`,
          tls: { insecureSkipVerify: true },
        },
      },
    },
    services: { etcd: { loadBalancer: { servers: [{ url: `http://${LOOPBACK}:${ETCD_METRICS_PORT}` }] } } },
  },
};

export const controlPlaneMetrics: Component<"controlPlaneMetrics"> = {
  level: "privileged",
  objects({ record, namespace, images, down }) {
    const own = { name: NAME, namespace };
    const listening = Object.entries({ ...PASSED_ON, etcd: ETCD_METRICS_PORT });
    const container = {
      image: images.traefik,
      args: [
        ...listening.map(([name, port]) => `--entrypoints.${name}.address=[$(NODE_IP)]:${port}`),
        "--providers.file.directory=/routes",
        "--ping.manualrouting=true",
        "--global.checknewversion=false",
        "--global.sendanonymoususage=false",
      ],
      env: [fromPod("NODE_IP", "status.hostIP")],
      securityContext: UNPRIVILEGED,
      volumeMounts: [{ name: "routes", mountPath: "/routes" }],
      ...probes({ path: "/ping", port: ETCD_METRICS_PORT, scheme: "HTTPS" }),
    };
    const pod = {
      hostNetwork: true,
      automountServiceAccountToken: false,
      nodeSelector: { "node-role.kubernetes.io/control-plane": "" },
      volumes: [{ name: "routes", configMap: { name: NAME } }],
    };
    const ports = listening.flatMap(([name, port]) =>
      name === "etcd" && record.spec.etcd?.external ? [] : { name, port },
    );
    // A server that is down stays a target, so that Prometheus reports it.
    const service = { clusterIP: "None", publishNotReadyAddresses: true, selector: { app: NAME }, ports };
    return [
      object("v1", "ServiceAccount", own),
      object("v1", "ConfigMap", own, { data: { "routes.yaml": JSON.stringify(ROUTES) } }),
      object("v1", "Service", own, { spec: service }),
      onEveryNode({ ...own, memory: "32Mi", container, pod }, down),
    ];
  },
};
