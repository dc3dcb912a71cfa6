// Traefik, on ports 80 and 443 of every node, and at an address of its own if there is a load balancer.
import { ingressServer } from "../../cluster/addons.ts";
import { account, allow, type Component, object, onEveryNode, probes, UNPRIVILEGED, WATCH } from "./objects.ts";

const NAME = "traefik";
const PORTS = [
  { name: "web", containerPort: 8000, hostPort: 80 },
  { name: "websecure", containerPort: 8443, hostPort: 443 },
];
const PROVIDER = "--providers.kubernetesingress";

export const ingress: Component<"ingress"> = {
  level: "privileged",
  objects({ record, namespace, images, addressOf, down }) {
    const { addons, api, network } = record.spec;
    const vip = network.ipFamily === "ipv6" ? undefined : api?.vip;
    const shown = addons?.loadBalancer
      ? `publishedservice=${namespace}/${NAME}`
      : `ip=${vip ?? addressOf(ingressServer(record))}`;
    const container = {
      image: images.traefik,
      args: [
        ...PORTS.map(({ name, containerPort }) => `--entrypoints.${name}.address=:${containerPort}`),
        ...PORTS.map(({ name }) => `--entrypoints.${name}.asdefault=true`),
        "--entrypoints.websecure.http.tls=true",
        `${PROVIDER}.ingressendpoint.${shown}`,
        `${PROVIDER}.strictprefixmatching=true`,
        "--ping",
        "--global.checknewversion=false",
        "--global.sendanonymoususage=false",
      ],
      ports: PORTS,
      securityContext: UNPRIVILEGED,
      ...probes({ path: "/ping", port: 8080 }),
    };
    const service = {
      selector: { app: NAME },
      ports: PORTS.map(({ name, hostPort }) => ({ name, port: hostPort, targetPort: name })),
      ipFamilyPolicy: "PreferDualStack",
      // The node that holds the address serves it too. So a client's address is kept, and no request goes to a lost node.
      ...(addons?.loadBalancer && { type: "LoadBalancer", externalTrafficPolicy: "Local" }),
    };
    const annotations = { "ingressclass.kubernetes.io/is-default-class": "true" };
    const spec = { controller: "traefik.io/ingress-controller" };
    return [
      ...account(NAME, namespace, [
        allow("", ["nodes", "secrets", "services"], WATCH),
        allow("discovery.k8s.io", ["endpointslices"], WATCH),
        allow("networking.k8s.io", ["ingressclasses", "ingresses"], WATCH),
        allow("networking.k8s.io", ["ingresses/status"], ["update"]),
      ]),
      object("networking.k8s.io/v1", "IngressClass", { name: NAME, annotations }, { spec }),
      object("v1", "Service", { name: NAME, namespace }, { spec: service }),
      onEveryNode(
        { name: NAME, namespace, memory: "48Mi", container, pod: { terminationGracePeriodSeconds: 15 } },
        down,
      ),
    ];
  },
};
