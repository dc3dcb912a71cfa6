import type { PlannedStep } from "@quorate/sdk/internal";

export type ClusterAction =
  | "create authorities"
  | "publish the endpoint"
  | "publish ports"
  | "collect addresses"
  | "reach the endpoint"
  | "upload the configuration"
  | "install join rules"
  | "install kube-proxy"
  | "apply manifests"
  | "install DNS"
  | "install storage"
  | "spread DNS"
  | "await DNS"
  | "withdraw routes"
  | "free the database"
  | "remove stale members"
  | "keep a snapshot"
  | "restore etcd"
  | "forget lost Nodes"
  | "save a snapshot"
  | "see what works"
  | "try the new endpoint"
  | "switch the endpoint"
  | "publish the settings"
  | "restart the pods"
  | "end the roll";

export type NodeAction =
  | "boot"
  | "read versions"
  | "issue certificates"
  | "copy files"
  | "set up registries"
  | "prepare"
  | "unpack images"
  | "route pods"
  | "initialise etcd"
  | "start etcd"
  | "join etcd"
  | "start the kubelet"
  | "reconnect the kubelet"
  | "start the API server"
  | "start the controllers"
  | "register"
  | "await the server"
  | "await the kubelet"
  | "await Ready"
  | "await Services"
  | "check DNS"
  | "finish"
  | "install"
  | "set the proxy"
  | "balance"
  | "check etcd"
  | "take a snapshot"
  | "drain"
  | "leave the endpoint"
  | "leave etcd"
  | "stop the kubelet"
  | "delete the Node"
  | "release"
  | "start its services"
  | "restore its setup"
  | "try etcd's tools"
  | "load the snapshot"
  | "abandon"
  | "halt"
  | "set its data aside"
  | "stage the bundle"
  | "install the binaries"
  | "look for edits"
  | "hand over"
  | "change over"
  | "await its kubelet"
  | "await the control plane"
  | "await its return"
  | "verify"
  | "keep the change"
  | "restore its files"
  | "stop the balancer"
  | "restore its balancer"
  | "claim";

export type Step = PlannedStep &
  (
    | { readonly title: ClusterAction; readonly node?: undefined }
    | { readonly title: NodeAction; readonly node: string }
  );

/** The ids of the steps that must end before something holds. Empty when it holds already. */
export type Gate = readonly string[];

/** The steps that no other follows. */
export function lastOf(steps: readonly Step[]): Gate {
  const followed = new Set(steps.flatMap(({ after }) => after));
  return steps.map(({ id }) => id).filter((id) => !followed.has(id));
}

/** The step, and all that it follows. */
export function upTo(steps: readonly Step[], id: string): Step[] {
  const needed = new Set([id]);
  for (const step of steps.toReversed())
    for (const earlier of needed.has(step.id) ? step.after : []) needed.add(earlier);
  return steps.filter((step) => needed.has(step.id));
}

interface StepOptions {
  readonly after?: readonly Gate[];
  /** A lock, of which each cluster has one by that name. */
  readonly holds?: "membership";
  /** The step is not needed. Whatever follows it then follows what it would have followed. */
  readonly unless?: boolean;
}

/** Collects steps. A step can only follow earlier ones, so the graph has no cycle. */
export class Graph {
  readonly steps: Step[] = [];

  cluster(title: ClusterAction, options: StepOptions = {}): Gate {
    return this.add({ id: title, title, after: [] }, options);
  }

  node(title: NodeAction, { name }: { readonly name: string }, options: StepOptions = {}): Gate {
    return this.add({ id: `${name}: ${title}`, title, node: name, after: [] }, options);
  }

  private add(step: Step, { after = [], holds, unless }: StepOptions): Gate {
    const earlier = [...new Set(after.flat())];
    if (unless) return earlier;
    this.steps.push({ ...step, after: earlier, ...(holds && { holds }) });
    return [step.id];
  }
}
