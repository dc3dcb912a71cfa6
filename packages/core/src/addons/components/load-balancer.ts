// MetalLB on layer 2. One node answers for each address, and the speakers' gossip moves it when that node is lost.
import { randomBytes } from "node:crypto";
import { endsOf } from "@quorate/sdk/internal";
import {
  account,
  allow,
  type Component,
  deployment,
  fromPod,
  type KubeObject,
  object,
  onEveryNode,
  onlyWith,
  probes,
  UNPRIVILEGED,
  viaEndpoint,
  WATCH,
} from "./objects.ts";

const GROUP = "metallb.io";
const HEALTH = { path: "/readyz", port: 17_472 };
const KEY_FOLDER = "/etc/memberlist";

/** MetalLB watches all of these kinds, and so needs them, though only two are used. */
const SETTINGS = {
  BFDProfile: "bfdprofiles",
  BGPAdvertisement: "bgpadvertisements",
  BGPPeer: "bgppeers",
  Community: "communities",
  IPAddressPool: "ipaddresspools",
  L2Advertisement: "l2advertisements",
};
const REPORTS = {
  ConfigurationState: "configurationstates",
  ServiceBGPStatus: "servicebgpstatuses",
  ServiceL2Status: "servicel2statuses",
};

function definition([kind, plural]: [string, string]): KubeObject {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const names = kind === "BGPPeer" ? ["v1beta2", "v1beta1"] : ["v1beta1"];
  const versions = names.map((name, at) => ({
    name,
    served: true,
    storage: at === 0,
    schema,
    subresources: { status: {} },
  }));
  const spec = { group: GROUP, scope: "Namespaced", names: { kind, plural }, versions };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", { name: `${plural}.${GROUP}` }, { spec });
}

const withStatus = (plural: string): string[] => [plural, `${plural}/status`];

function accountOf(name: string, namespace: string, everywhere: object[], atHome: object[]): KubeObject[] {
  const shared = [
    allow("", ["namespaces", "services"], WATCH),
    allow("", ["events"], ["create", "patch"]),
    // It watches these two kinds in every namespace.
    allow(GROUP, [REPORTS.ConfigurationState, REPORTS.ServiceL2Status], WATCH),
  ];
  const own = [
    allow("", ["pods"], ["get"]),
    allow(GROUP, Object.values(SETTINGS), WATCH),
    allow(GROUP, withStatus(REPORTS.ConfigurationState), ["create", "patch", "update"]),
  ];
  return account(name, namespace, [...shared, ...everywhere], [...own, ...atHome]);
}

export const loadBalancer: Component<"loadBalancer"> = {
  level: "privileged",
  async objects({ record, namespace, images, pool, secret, down }) {
    const args = ["--port=0", `--namespace=${namespace}`];
    const podName = fromPod("METALLB_POD_NAME", "metadata.name");
    const controller = {
      image: images.controller,
      args: [...args, "--webhook-mode=disabled"],
      env: [podName],
      securityContext: UNPRIVILEGED,
      ...probes(HEALTH),
    };
    const speaker = {
      image: images.speaker,
      // Servers have the label that excludes a node from load balancers, and may be the only nodes.
      args: [...args, "--ignore-exclude-lb", "--ml-labels=app=speaker", `--ml-secret-key-path=${KEY_FOLDER}`],
      env: [
        podName,
        fromPod("METALLB_NODE_NAME", "spec.nodeName"),
        fromPod("METALLB_ML_BIND_ADDR", "status.podIP"),
        ...viaEndpoint(record),
      ],
      securityContext: { ...onlyWith("NET_RAW"), readOnlyRootFilesystem: true },
      volumeMounts: [{ name: "key", mountPath: KEY_FOLDER }],
      ...probes({ ...HEALTH, host: "127.0.0.1" }),
    };
    const pod = { hostNetwork: true, volumes: [{ name: "key", secret: { secretName: "memberlist" } }] };
    const key = await secret("memberlist", async () => ({ secretkey: randomBytes(32).toString("base64") }));
    const addresses = (await pool()).map((span) => endsOf(span).join("-"));
    const setting = (kind: string, spec: object) =>
      object(`${GROUP}/v1beta1`, kind, { name: "default", namespace }, { spec });
    const statuses = [REPORTS.ServiceBGPStatus, REPORTS.ServiceL2Status].flatMap(withStatus);
    return [
      ...Object.entries({ ...SETTINGS, ...REPORTS }).map(definition),
      ...accountOf(
        "controller",
        namespace,
        [allow("", ["services/status"], ["update"])],
        [allow(GROUP, ["ipaddresspools/status"], ["update"])],
      ),
      ...accountOf(
        "speaker",
        namespace,
        [allow("", ["nodes"], WATCH), allow("discovery.k8s.io", ["endpointslices"], WATCH)],
        [
          allow("", ["configmaps", "pods", "secrets"], WATCH),
          allow(GROUP, statuses, [...WATCH, "create", "patch", "update", "delete"]),
        ],
      ),
      object("v1", "Secret", { name: "memberlist", namespace }, { stringData: key }),
      setting("IPAddressPool", { addresses, autoAssign: true, avoidBuggyIPs: true }),
      setting("L2Advertisement", { ipAddressPools: ["default"] }),
      deployment({ name: "controller", namespace, memory: "32Mi", container: controller }),
      onEveryNode({ name: "speaker", namespace, memory: "32Mi", container: speaker, pod }, down),
    ];
  },
};
