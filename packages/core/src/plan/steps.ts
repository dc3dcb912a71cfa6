// Every type of step. The folder that does the work binds one action to each. No code decides by a label.

export interface StepType {
  /** What the step does, in an operator's words. */
  readonly label: string;
  /** A lock. Each cluster has one, so etcd takes one membership change at a time. */
  readonly holds?: "membership";
  /** It moves data or waits for pods to end, and so gets a longer deadline. */
  readonly slow?: true;
}

export const CLUSTER_STEPS = {
  "pki.create": { label: "create the cluster's CAs" },
  "machines.list": { label: "read the machines' addresses" },
  "endpoint.publish": { label: "set up the API's load balancer" },
  "endpoint.reach": { label: "reach the API through its endpoint" },
  "endpoint.try-next": { label: "try the new endpoint" },
  "endpoint.switch": { label: "switch to the new endpoint" },
  "ports.publish": { label: "publish the ports" },
  "routes.withdraw": { label: "remove the routes to removed nodes" },
  "kubeadm.upload-config": { label: "upload kubeadm's configuration" },
  "kubeadm.join-rules": { label: "install the kubelets' RBAC rules" },
  "kube-proxy.install": { label: "install kube-proxy" },
  "dns.install": { label: "install CoreDNS" },
  "dns.spread": { label: "spread CoreDNS over the nodes" },
  "dns.wait": { label: "wait for CoreDNS" },
  "manifests.apply": { label: "apply manifests" },
  "chart.install": { label: "install a chart", slow: true },
  "chart.uninstall": { label: "uninstall a release", slow: true },
  "addon.install": { label: "install an add-on" },
  "addon.wait": { label: "wait for an add-on" },
  "addon.remove": { label: "remove an add-on" },
  "addons.settle": { label: "wait for the add-ons" },
  "snapshot.save": { label: "save a snapshot", slow: true },
  "etcd.compact": { label: "compact etcd, and clear its alarm", slow: true },
  "etcd.remove-stale": { label: "remove the stale members from etcd", holds: "membership" },
  "etcd.restore": { label: "restore etcd from the chosen data", holds: "membership", slow: true },
  "recovery.finish": { label: "delete the Nodes whose machines are gone" },
  "baseline.record": { label: "note whether Services and DNS work" },
  "etcd.save-members": { label: "have etcd save its members again, for 3.6", holds: "membership" },
  "settings.publish": { label: "update kubeadm-config, kube-proxy and CoreDNS" },
  "pods.restart": { label: "restart the workloads for their new credentials" },
  "secrets.rewrite": { label: "write every Secret again", slow: true },
  "rollout.finish": { label: "finish the rollout" },
  "cluster.wait": { label: "wait until the cluster is Ready" },
} as const satisfies Record<string, StepType>;

const NODE_STEPS = {
  // Provisioning
  "machine.ensure": { label: "start the machine" },
  "host.claim": { label: "mark the host as this cluster's" },
  "bundle.install": { label: "install Kubernetes and containerd", slow: true },
  "bundle.stage": { label: "upload the bundle", slow: true },
  "binaries.install": { label: "install the Kubernetes binaries" },
  "proxy.set": { label: "set containerd's HTTP proxy" },
  "versions.read": { label: "read the Kubernetes and etcd versions" },
  "certificates.issue": { label: "issue certificates" },
  "files.copy": { label: "copy files" },
  "registries.set": { label: "write the registries' settings" },
  "balancer.configure": { label: "configure its API load balancer" },
  "routes.set": { label: "set the routes to pods" },
  "kubeadm.configure": { label: "write kubeadm's configuration" },
  "addon.images": { label: "get the add-ons' images", slow: true },
  "images.copy": { label: "copy the loaded images", slow: true },
  "images.unpack": { label: "unpack images" },

  // Joining
  "kubelet.start": { label: "start the kubelet" },
  "kubelet.restart": { label: "restart the kubelet" },
  "etcd.init": { label: "create etcd's data", holds: "membership" },
  "etcd.start": { label: "start etcd" },
  "etcd.join": { label: "join etcd", holds: "membership" },
  "etcd.check-external": { label: "check that the external etcd answers" },
  "api.start": { label: "start the API server" },
  "controllers.start": { label: "start the controllers" },
  "node.register": { label: "set the Node's labels and taints" },
  "node.finish": { label: "mark the node as joined" },

  // Waiting
  "kubelet.wait": { label: "wait for the kubelet" },
  "server.wait": { label: "wait for etcd and the API server" },
  "control-plane.wait": { label: "wait for the control plane" },
  "node.wait-reported": { label: "wait for the Node to report" },
  "node.wait": { label: "wait until the Node is Ready" },
  "node.wait-restarted": { label: "wait until the Node is Ready again" },
  "services.wait": { label: "wait until Services work" },
  "dns.check": { label: "check DNS" },

  // Removal
  "node.drain": { label: "drain the pods" },
  "endpoint.leave": { label: "leave the API's load balancer" },
  "etcd.leave": { label: "leave etcd", holds: "membership" },
  "kubelet.stop": { label: "stop the kubelet" },
  "node.delete": { label: "delete the Node" },
  "machine.release": { label: "release the machine, with its data" },

  // Rollouts
  "edits.check": { label: "check for edits made by hand" },
  "etcd.try": { label: "try etcd's image with its flags", slow: true },
  "leader.move": { label: "check quorum, and move etcd's leader away" },
  "node.update": { label: "write its new files, and restart Kubernetes" },
  "update.verify": { label: "check that it runs with the change" },
  "update.keep": { label: "keep the change, and uncordon" },
  "update.roll-back": { label: "put its earlier files back" },
  "balancer.stop": { label: "stop its load balancer" },
  "balancer.restore": { label: "restore its load balancer" },

  // Repair and recovery
  "setup.restore": { label: "restore what Quorate set up", slow: true },
  "runtime.start": { label: "restore its setup, and start its services" },
  "etcd.check-tools": { label: "check etcd's restore tools" },
  "snapshot.load": { label: "upload the snapshot", slow: true },
  "machine.abandon": { label: "release the lost machine, with its data" },
  "control-plane.remove": { label: "stop Kubernetes, and remove its manifests" },
  "etcd.set-aside": { label: "move its old etcd data aside" },

  // Stopping, starting and drills
  "pods.stop": { label: "stop its pods gracefully", slow: true },
  "control-plane.stop": { label: "stop Kubernetes" },
  "control-plane.step-down": { label: "stop its control plane gracefully" },
  "machine.off": { label: "turn the machine off" },
  "machine.on": { label: "turn the machine on" },
  "drill.start-writes": { label: "start a stream of writes" },
  "drill.cut": { label: "cut it off" },
  "drill.keep-writing": { label: "check that writes go on" },
  "drill.check": { label: "check that no write was lost" },
} as const satisfies Record<string, StepType>;

export const STEPS = { ...CLUSTER_STEPS, ...NODE_STEPS };

export type ClusterStepType = keyof typeof CLUSTER_STEPS;
export type NodeStepType = keyof typeof NODE_STEPS;
