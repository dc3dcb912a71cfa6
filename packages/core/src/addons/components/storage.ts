// local-path-provisioner. Each volume is a folder on the node where its first pod runs.
import { storageClassOf } from "../../cluster/addons.ts";
import { toYaml } from "../../yaml.ts";
import {
  account,
  allow,
  type Component,
  type Context,
  deployment,
  type KubeObject,
  object,
  probes,
  UNPRIVILEGED,
  WATCH,
} from "./objects.ts";

const NAME = "local-path-provisioner";
/** Not upstream's name, so that a provisioner of the user's own never takes the same claims. */
const PROVISIONER = "quorate/local-path";
const IS_DEFAULT = "storageclass.kubernetes.io/is-default-class";

/** In a node image it is kind's folder, which people mount. On a host, it goes when Quorate's other files do. */
const folderOf = (bare: boolean): string => (bare ? "/var/lib/quorate/volumes" : "/var/local-path-provisioner");

/** Kubernetes takes the newest default class, so this one must not claim to be it beside the user's own. */
async function storageClass({ record, otherClasses, warn }: Context<"storage">): Promise<KubeObject[]> {
  const [name, others] = [storageClassOf(record.spec), (await otherClasses()).map(({ metadata }) => metadata)];
  if (others.some((other) => other.name === name)) {
    warn(`The StorageClass ${name} is your own, and stays. To use the add-on, give it another \`className\`.`);
    return [];
  }
  const rival = others.find(({ annotations }) => annotations?.[IS_DEFAULT] === "true");
  if (rival) warn(`${rival.name} stays the default StorageClass. A claim gets a local volume by naming ${name}.`);
  const metadata = { name, annotations: { [IS_DEFAULT]: String(!rival) } };
  const settings = { provisioner: PROVISIONER, volumeBindingMode: "WaitForFirstConsumer" };
  return [object("storage.k8s.io/v1", "StorageClass", metadata, settings)];
}

export const storage: Component<"storage"> = {
  level: "privileged",
  async objects(context) {
    const { record, namespace, images } = context;
    const helper = {
      priorityClassName: "system-node-critical",
      automountServiceAccountToken: false,
      tolerations: [{ operator: "Exists" }],
      containers: [{ name: "helper", image: images.helper }],
    };
    const paths = [{ node: "DEFAULT_PATH_FOR_NON_LISTED_NODES", paths: [folderOf(record.bare)] }];
    const data = {
      "config.json": JSON.stringify({ nodePathMap: paths }),
      "helperPod.yaml": toYaml(object("v1", "Pod", { name: "helper" }, { spec: helper })),
      setup: 'mkdir -m 777 -p "$VOL_DIR"',
      teardown: 'rm -rf "$VOL_DIR"',
    };
    const container = {
      image: images.provisioner,
      command: [NAME, "start"],
      args: [
        `--provisioner-name=${PROVISIONER}`,
        `--namespace=${namespace}`,
        `--service-account-name=${NAME}`,
        `--configmap-name=${NAME}`,
        // It reads the ConfigMap once. With this, a new image of the helper restarts it.
        `--helper-image=${images.helper}`,
      ],
      securityContext: UNPRIVILEGED,
      ...probes({ path: "/health", port: 8080 }, { path: "/ready", port: 8080 }),
    };
    const everywhere = [
      allow("", ["nodes", "persistentvolumeclaims"], ["get", ...WATCH]),
      // After a failure, it has the scheduler choose a node again.
      allow("", ["persistentvolumeclaims"], ["update"]),
      allow("", ["persistentvolumes"], ["get", ...WATCH, "create", "patch", "update", "delete"]),
      allow("", ["events"], ["create", "patch"]),
      allow("storage.k8s.io", ["storageclasses"], ["get", ...WATCH]),
    ];
    const atHome = [
      allow("", ["pods"], ["get", "list", "create", "delete"]),
      allow("", ["configmaps"], ["get", "list"]),
      allow("", ["pods/log"], ["get"]),
    ];
    return [
      ...account(NAME, namespace, everywhere, atHome),
      object("v1", "ConfigMap", { name: NAME, namespace }, { data }),
      deployment({ name: NAME, namespace, memory: "16Mi", container }),
      ...(await storageClass(context)),
    ];
  },
};
