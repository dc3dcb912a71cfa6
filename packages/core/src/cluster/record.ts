import type { Endpoint, FullSpec, Isolation, NodeSpec, Operation, Phase, Role } from "@quorate/sdk/internal";

export const RECORD_VERSION = 1;

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export const CA_NAMES = ["cluster", "etcd", "frontProxy"] as const;
export type CaName = (typeof CA_NAMES)[number];
export type CAs = Readonly<Record<CaName, KeyPair>>;

/** The nodes first `trust` the new CAs too, which then `reissue` all certificates, and last they `drop` the old. */
interface Rotation {
  readonly stage: "trust" | "reissue" | "drop";
  /** Those that are trusted and do not sign: the new ones at first, and then the old. */
  readonly others?: CAs;
}

export interface ClusterPki extends CAs {
  readonly rotation?: Rotation;
  readonly serviceAccount: { readonly key: string; readonly pub: string };
  /** The credential in the exported kubeconfig. */
  readonly admin: KeyPair;
}

/** What the first server had. Every later node gets the same. */
export interface Platform {
  readonly kubernetes: string;
  /** The cluster began with another version, which a node image may still have. */
  readonly upgraded?: boolean;
  readonly isolation: Isolation;
  readonly cgroupVersion: 1 | 2;
  /** The image keeps pods under this cgroup, as kind's does. */
  readonly cgroupRoot?: string;
  readonly balancerImage?: string;
  readonly vipImage?: string;
  readonly etcdImage: string;
  /** Tags, given only where the machine's differs from kubeadm's own. */
  readonly pinned: { readonly etcd?: string; readonly dns?: string };
}

export interface NodeRecord {
  readonly name: string;
  readonly slot: number;
  readonly podCIDR: string;
  /** Stored before the server is added to etcd, so that its learner is known even if its machine is lost. */
  readonly peerUrl?: string;
  /** The server has held a vote in etcd, so its data cannot be made afresh by a join. */
  readonly voted: boolean;
  /** A borrowed host's address, stored before anything is installed on it. */
  readonly ip?: string;
  /** Somebody else installed Kubernetes and its runtime there. */
  readonly handBuilt?: boolean;
  /**
   * The spec no longer has the node, or it is being replaced. Once `committed`, its removal has gone too far to be
   * taken back, unless it is still `intact`: a repair has marked it for replacement, and at most drained it. A `parked`
   * one is out of the cluster, and waits for its host to answer, to be wiped and to join again.
   */
  readonly leaving?: {
    readonly spec: NodeSpec;
    readonly committed?: boolean;
    readonly intact?: boolean;
    readonly parked?: boolean;
  };
}

/** etcd is being made again from earlier data. While this is stored, only a recovery or a restore can start. */
export interface Recovery {
  /** When it was decided. It names the folder in which each server keeps its old data. */
  readonly id: string;
  /** Without one, the data is the freshest survivor's. */
  readonly snapshot?: string;
  /** What the record said of the data, when that was the cluster's. */
  readonly before: Pick<ClusterRecord, "endpoint" | "installed" | "manifestsDigest" | "addons">;
  /** The data is from before a roll, so what it says of the cluster's settings has to be written again. */
  readonly outdated?: boolean;
  /** It also hands its pods another CA. */
  readonly otherTrust?: boolean;
  /** A survivor with a lower revision than this snapshot's is not worth going on from. */
  readonly rival?: { readonly id: string; readonly revision: number };
  /** The revision at which the new data begins. */
  readonly revision?: number;
  /** The nodes that the user has declared to be off. */
  readonly lost: readonly string[];
  /** The nodes that get new machines, and so new Nodes. */
  readonly renewed?: readonly string[];
  /**
   * A `decided` one has changed nothing, and ends with its operation. Once it is `restored`, the seed has the data, and
   * no other server has a vote.
   */
  readonly stage: "decided" | "halting" | "restored";
}

/** What a record keeps of the user's files, as `create`, `apply` or `scale` last read them. */
export interface Inputs {
  /** The digest under which the state folder has the manifests, the files and the registries' settings. */
  readonly applied?: string;
  readonly etcdCredential?: KeyPair & { readonly ca: string };
  /** How often a file has changed that the nodes of each role read only when they start. */
  readonly reloads?: Readonly<Partial<Record<Role, number>>>;
}

/** The nodes have yet to be brought in line with the record, one after another. */
export interface Rollout {
  /** What a failure goes back to, for as long as no node has kept the change. */
  readonly before?: Pick<ClusterRecord, "platform" | "roll"> &
    Pick<FullSpec, "kubernetes" | "kubeadm" | "api"> & {
      /** Where the roll is for changed files. */
      readonly content?: Inputs & {
        readonly spec: Pick<FullSpec, "manifests" | "files" | "registries" | "localRegistry">;
      };
      /** Where it is for new certificates. */
      readonly issued?: Pick<ClusterRecord, "authorities" | "reissues">;
    };
  /** A node may be between its earlier files and the new ones. */
  readonly midway?: boolean;
  /** It carries a change of the spec, and not only new certificates. */
  readonly changes?: boolean;
  /** The version that an upgrade leaves. */
  readonly from?: string;
  /** The images that the cluster will run have yet to be read from a server. */
  readonly unsurveyed?: boolean;
  /** Some node still has the files that somebody else gave it. */
  readonly takesOver?: boolean;
  /** etcd gets a new minor version. */
  readonly crossesEtcd?: boolean;
  /** Nothing has changed since a renewal began, so the daemon may go on with it unasked. */
  readonly renews?: boolean;
  /** The nodes on which a renewal has found expired certificates. */
  readonly lapsed?: readonly string[];
  /** Pods hold a CA that will not do. They read it only when they start. */
  readonly restartsPods?: boolean;
}

export type Installation = "configuration" | "join rules" | "kube-proxy" | "dns" | "storage";

/** The request that started an operation, by which a repeat is known. */
export interface Origin {
  readonly requestId: string;
  readonly requestDigest: string;
}

/** What an operation must remember to be resumed. Each kind of operation adds keys of its own. */
export interface Intent {
  /** What the request has read from the user's disk. It becomes the cluster's together with `wanted`. */
  readonly inputs?: Inputs;
  /** The user wants no snapshot before a server's removal. */
  readonly skipsSnapshot?: boolean;
}

export interface StoredOperation extends Operation {
  readonly requestDigest?: string;
  readonly timeoutMs?: number;
  /** The spec that was asked for, until the operation is accepted. Until then it has changed nothing. */
  readonly wanted?: FullSpec;
  /** What else the operation must remember. Clients never see it. */
  readonly intent?: Intent;
}

/** The phase in which the cluster was last observed, for `list` and for the next daemon. */
export interface Seen {
  readonly phase: Phase;
  readonly at: string;
}

/** The spec, and the decisions that cannot be taken back. Never the graph of steps. */
export interface ClusterRecord extends Inputs {
  readonly version: typeof RECORD_VERSION;
  readonly id: string;
  readonly name: string;
  readonly createdAt: string;
  /** `proposed` has touched nothing, `building` has never been Ready, and `deleting` may have lost machines. */
  readonly stage: "proposed" | "building" | "built" | "deleting";
  readonly spec: FullSpec;
  /** The machines are the user's own hosts. */
  readonly borrowed: boolean;
  /** The machines get Kubernetes from a bundle. */
  readonly bare: boolean;
  /** Somebody else built the cluster. `kubelet` is the configuration that it had, which lies under the spec's. */
  readonly handBuilt?: { readonly kubelet: Readonly<Record<string, unknown>> };
  /** The driver has a load balancer. */
  readonly exposed: boolean;
  readonly nodes: readonly NodeRecord[];
  readonly lastSlot: number;
  /** The one server that may start etcd afresh, and only until it has voted. */
  readonly seed: string;
  readonly localPort: number;
  readonly authorities?: ClusterPki;
  /** How often all certificates have been issued again. */
  readonly reissues?: number;
  readonly platform?: Platform;
  readonly endpoint?: Endpoint;
  /** The host of the endpoint before this one. It stays in the certificates, for the clients that still dial it. */
  readonly formerHost?: string;
  /** How the daemon's machine reaches the API: at the endpoint itself, or at a local port that the driver or the daemon serves. */
  readonly access?: "direct" | "published" | "forwarded";
  /** The servers cannot reach themselves through the endpoint, and bypass it. */
  readonly shortcut?: boolean;
  /** What did not work before the last roll, stop or restart, and so is not waited for until that is over. */
  readonly excused?: readonly ("Services" | "DNS")[];
  readonly installed: readonly Installation[];
  readonly manifestsDigest?: string;
  /** The digest with which each further add-on was last applied. Read it with `appliedDigestOf`. */
  readonly addons?: Readonly<Record<string, string>>;
  /** The `ports` that the driver may hold. `digest` is of all that it was asked for, once it has done that. */
  readonly published?: { readonly ports: readonly number[]; readonly digest?: string; readonly registry?: Endpoint };
  readonly rebuild?: Recovery;
  /** The snapshot that the data last went back to. What has a lower revision than this one is from before then. */
  readonly restored?: { readonly snapshot: string; readonly revision: number };
  readonly roll?: Rollout;
  /** The user has stopped it, so no policy may start it. */
  readonly stopped?: boolean;
  readonly operation: StoredOperation;
  /** When the last scheduled snapshot was taken, and why none has been since. */
  readonly scheduled?: {
    readonly savedAt?: string;
    readonly failure?: { readonly at: string; readonly cause: string };
  };
  readonly seen?: Seen;
}
