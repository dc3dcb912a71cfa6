import type { Endpoint, FullSpec, Isolation, NodeSpec, Operation, Phase, Role } from "@quorate/sdk/internal";

export const RECORD_VERSION = 1;

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export const CA_NAMES = ["cluster", "etcd", "frontProxy"] as const;
export type CaName = (typeof CA_NAMES)[number];
export type CAs = Readonly<Record<CaName, KeyPair>>;

/** A CA rotation: nodes `trust` both sets of CAs, the new CAs `reissue` all certificates, nodes `drop` the old. */
interface Rotation {
  readonly stage: "trust" | "reissue" | "drop";
  /** The keys that are trusted but do not sign: the new ones during `trust`, and the old ones during `reissue`. */
  readonly others?: CAs & Partial<Pick<ClusterPki, "serviceAccount">>;
}

export interface ClusterPki extends CAs {
  readonly rotation?: Rotation;
  readonly serviceAccount: { readonly key: string; readonly pub: string };
  /** The credential in the exported kubeconfig. */
  readonly admin: KeyPair;
}

/** A key that encrypts Secrets in etcd. The one with no `secret` stands for Secrets in clear. */
export interface SecretKey {
  readonly name: string;
  readonly secret?: string;
}

/** The versions, images and cgroup setup read from the first server. Every later node gets the same. */
export interface Platform {
  readonly kubernetes: string;
  /** The cluster has been upgraded, so a new machine's image may hold an older Kubernetes. */
  readonly upgraded?: boolean;
  readonly isolation: Isolation;
  /** The cgroup under which the node image runs pods, as kind's image does. */
  readonly cgroupRoot?: string;
  readonly balancerImage?: string;
  readonly vipImage?: string;
  readonly etcdImage: string;
  /** Image tags that override kubeadm's defaults, because the spec sets them or the machine has no others. */
  readonly pinned: { readonly etcd?: string; readonly dns?: string };
}

export type EtcdChoice = Pick<Platform, "etcdImage" | "pinned">;

export interface NodeRecord {
  readonly name: string;
  /** The node's number within the cluster. A driver may derive the machine's address from it. */
  readonly slot: number;
  /** A block of each family, with a comma between them. */
  readonly podCIDR: string;
  /** The etcd peer URL. Stored before the join, so that the learner can be found even if its machine is lost. */
  readonly peerUrl?: string;
  /** The server has been an etcd voter (or has reached the external etcd), so it must never start with empty data. */
  readonly voted: boolean;
  /** The address of a user's host, stored before anything is installed on it. */
  readonly ip?: string;
  /** Its IPv6 address likewise, in a cluster that has IPv6. */
  readonly ipv6?: string;
  /** Kubernetes and the container runtime on this host were not installed by Quorate. */
  readonly handBuilt?: boolean;
  /** Set while the node is being removed or replaced. `spec` is its entry, which the cluster's spec may now lack. */
  readonly leaving?: {
    readonly spec: NodeSpec;
    /** The removal can no longer be cancelled, unless the node is `intact`. */
    readonly committed?: boolean;
    /** A repair has marked the node for replacement, and has at most drained it. */
    readonly intact?: boolean;
    /** The node is out of the cluster. When its host answers again, it is reset and rejoins. */
    readonly parked?: boolean;
  };
}

/** A recovery or restore, which recreates etcd from earlier data. No other operation may start until it ends. */
export interface Recovery {
  /** A timestamp. It names the folder in which each server keeps its old etcd data. */
  readonly id: string;
  /** The id of the snapshot to restore. Without one, the data comes from the surviving member with the newest. */
  readonly snapshot?: string;
  /** These keys of the record as they were when the restored data was current. */
  readonly before: Pick<
    ClusterRecord,
    "endpoint" | "installed" | "manifestsDigest" | "addons" | "releases" | "secretKeys"
  >;
  /** The data predates a rollout, so the cluster's settings in it must be written again. */
  readonly outdated?: boolean;
  /** The data has another cluster CA or service account key in it, so pods must be given the current ones. */
  readonly otherTrust?: boolean;
  /** The newest snapshot. The recovery fails if every surviving member turns out to have a lower revision. */
  readonly rival?: { readonly id: string; readonly revision: number };
  /** The etcd revision at which the restored data starts. */
  readonly revision?: number;
  /** The nodes that the user has declared powered off, with `--lost`. */
  readonly lost: readonly string[];
  /** The nodes that get new machines. Their Node objects in the restored data are deleted. */
  readonly renewed?: readonly string[];
  /**
   * `decided`: nothing has changed yet, and the recovery is dropped if its operation ends.
   * `halting`: the old servers are being stopped, and the recovery must be finished.
   * `restored`: the first server (`seed`) has the data, and is etcd's only voter.
   */
  readonly stage: "decided" | "halting" | "restored";
}

/** What a record keeps of the user's files, as `create`, `apply` or `scale` last read them. */
export interface Inputs {
  /** Names the state folder's copy of the manifests, files and registry settings. See `AppliedStore`. */
  readonly applied?: string;
  /** The client certificate for an external etcd. */
  readonly etcdCredential?: KeyPair & { readonly ca: string };
  /** The text of `security.audit.policyFile` and `security.oidc.caFile`. */
  readonly securityFiles?: { readonly auditPolicy?: string; readonly oidcCa?: string };
  /** Counts, by role, the edits to files that are read only at start-up. A higher count makes the nodes outdated. */
  readonly reloads?: Readonly<Partial<Record<Role, number>>>;
}

/** An unfinished rollout: some nodes have yet to be updated to match the record. */
export interface Rollout {
  /** What the record and the spec's `ROLLOUT_KEYS` roll back to after a failure. Cleared once any node has kept the change. */
  readonly before?: Pick<ClusterRecord, "platform" | "roll" | "secretKeys"> &
    Partial<FullSpec> & {
      /** Set if the rollout is for changed files. */
      readonly content?: Inputs & {
        readonly spec: Pick<FullSpec, "manifests" | "charts" | "files" | "registries" | "localRegistry">;
      };
      /** Set if the rollout is for new certificates. */
      readonly issued?: Pick<ClusterRecord, "authorities" | "reissues">;
    };
  /** A node's update has started and was not rolled back, so the node may have the new files. */
  readonly midway?: boolean;
  /** The rollout changes the spec, and not only certificates. */
  readonly changes?: boolean;
  /** In an upgrade, the previous Kubernetes version. */
  readonly from?: string;
  /** The version or images have changed, so `platform` must be read again from a server. */
  readonly unsurveyed?: boolean;
  /** The first rollout after adoption: some node still has files that Quorate did not write. */
  readonly takesOver?: boolean;
  /** The rollout takes etcd to a new minor version. */
  readonly crossesEtcd?: boolean;
  /** Set while `platform` has the etcd of a step. Once every node is updated, the servers go on to this one. */
  readonly lastEtcd?: EtcdChoice;
  /** The rollout only renews certificates, so automatic renewal may resume it. */
  readonly renews?: boolean;
  /** The rollout is a stage of `secrets rotate-key`. */
  readonly rekeys?: boolean;
  /** The kubelets get certificates from the CA, and the API servers verify them in the rollout after this one. */
  readonly certifiesKubelets?: boolean;
  /** The nodes on which a renewal has found expired certificates. */
  readonly lapsed?: readonly string[];
  /** Workloads must be restarted, because pods read the CA only at start-up and it has changed. */
  readonly restartsPods?: boolean;
}

/** `storage` is in the records of release 0.1.0, which applied a node image's manifest for it. */
export type Installation = "configuration" | "join rules" | "kube-proxy" | "dns" | "storage";

/** Identifies the request that started an operation, so that a retry does not start a second one. */
export interface Origin {
  readonly requestId: string;
  readonly requestDigest: string;
}

/** One version on an upgrade's way, which takes a rollout of its own. Without a bundle, it is downloaded. */
export interface Leg {
  readonly version: string;
  readonly bundle?: string;
}

/** What an operation must remember to be resumed. Each kind of operation adds keys of its own. */
export interface Intent {
  /** What the request read from the user's disk. It moves into the record when `wanted` is accepted. */
  readonly inputs?: Inputs;
  /** The user wants no snapshot before a server's removal. */
  readonly skipsSnapshot?: boolean;
  /** The legs of an upgrade, in order. The spec has the version of the one that is under way. */
  readonly route?: readonly Leg[];
}

export interface StoredOperation extends Operation {
  readonly requestDigest?: string;
  readonly timeoutMs?: number;
  /** The requested spec. Cleared when the operation accepts it, and until then the operation has changed nothing. */
  readonly wanted?: FullSpec;
  /** Never sent to clients. */
  readonly intent?: Intent;
}

/** The phase in which the cluster was last observed, for `list` and for the next daemon. */
export interface Seen {
  readonly phase: Phase;
  readonly at: string;
}

/** All that is stored about a cluster: its spec and irreversible decisions. Steps are planned anew, never stored. */
export interface ClusterRecord extends Inputs {
  readonly version: typeof RECORD_VERSION;
  readonly id: string;
  readonly name: string;
  readonly createdAt: string;
  /** `proposed`: nothing is created yet. `building`: never yet Ready. `deleting`: some machines may be gone. */
  readonly stage: "proposed" | "building" | "built" | "deleting";
  readonly spec: FullSpec;
  /** The machines are the user's own hosts, which Quorate neither creates nor destroys. */
  readonly borrowed: boolean;
  /** The machines come without Kubernetes, so Quorate installs it from a bundle. */
  readonly bare: boolean;
  /** Quorate did not build the cluster. `kubelet` is its original kubelet configuration, which the spec overrides. */
  readonly handBuilt?: { readonly kubelet: Readonly<Record<string, unknown>> };
  /** The driver provides a load balancer for the API. */
  readonly exposed: boolean;
  readonly nodes: readonly NodeRecord[];
  /** The highest `slot` that a node has ever had. */
  readonly lastSlot: number;
  /** The name of the first server. It alone may initialise etcd, and only until it has `voted`. */
  readonly seed: string;
  /** The loopback port of the API on the daemon's machine, unless `access` is `direct`. */
  readonly localPort: number;
  /** The CAs, the service account key and the admin credential. */
  readonly authorities?: ClusterPki;
  /** The keys of the Secrets in etcd, if any is encrypted. The first one writes. See secret-keys.ts. */
  readonly secretKeys?: readonly SecretKey[];
  /** How many times all certificates have been reissued. A higher count makes every node outdated. */
  readonly reissues?: number;
  readonly platform?: Platform;
  /** The address at which the nodes reach the API. */
  readonly endpoint?: Endpoint;
  /** The host of the previous endpoint. It stays in the certificates, for clients that still use it. */
  readonly formerHost?: string;
  /** How the daemon reaches the API: at `endpoint`, or at a `localPort` that the driver publishes or it forwards. */
  readonly access?: "direct" | "published" | "forwarded";
  /** The balancer bypass: servers cannot reach themselves through the endpoint, so each uses its own API server. */
  readonly shortcut?: boolean;
  /** What was already broken before the current rollout, stop or restart, and so is not waited for after it. */
  readonly excused?: readonly ("Services" | "DNS")[];
  /** The built-in components that have been installed in the cluster. */
  readonly installed: readonly Installation[];
  /** The digest of the user's manifests when they were last applied. */
  readonly manifestsDigest?: string;
  /** The last applied digest of each add-on that has objects in the cluster. */
  readonly addons?: Readonly<Record<string, string>>;
  /** The digest of each Helm release that Quorate has made, by `NAMESPACE/NAME`. See charts.ts. */
  readonly releases?: Readonly<Record<string, string>>;
  /** The ports that the driver may have published. `digest` is that of the request, and is set once it succeeded. */
  readonly published?: { readonly ports: readonly number[]; readonly digest?: string; readonly registry?: Endpoint };
  /** The unfinished recovery or restore. */
  readonly rebuild?: Recovery;
  /** The last snapshot restored, and etcd's revision afterwards. Lower revisions predate that restore. */
  readonly restored?: { readonly snapshot: string; readonly revision: number };
  /** The unfinished rollout. */
  readonly roll?: Rollout;
  /** The user has stopped the cluster, so no policy may start it. */
  readonly stopped?: boolean;
  /** The running operation, or else the last one. */
  readonly operation: StoredOperation;
  /** When the last scheduled snapshot was saved, and the latest failure since then. */
  readonly scheduled?: {
    readonly savedAt?: string;
    readonly failure?: { readonly at: string; readonly cause: string };
  };
  readonly seen?: Seen;
}
