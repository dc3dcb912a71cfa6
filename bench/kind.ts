// Real kind, on the lab's node image and with Quorate's default add-ons.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import type { Operator } from "./operator.ts";
import { awaitReady, type Shape, type Template } from "./sides.ts";

const NAME = "bench";
const NODE_IMAGE = "quorate-lab/kind-node";
/** From kind 0.31's pkg/cluster/internal/loadbalancer/const.go. It has no option for another. */
const BALANCER_IMAGE = "docker.io/kindest/haproxy:v20251211-v0.29.0-alpha-100-g82a92c5d";

export class Kind {
  constructor(
    private readonly operator: Operator,
    private readonly template: Template,
  ) {}

  async buildImages(): Promise<void> {
    const { operator } = this;
    copyFileSync("bench/kind-network.sh", join(operator.folder, "kind-network.sh"));
    copyFileSync("packages/driver-docker/src/redirect-dns.sh", join(operator.folder, "redirect-dns.sh"));
    operator.write("addons.json", this.template.addons(`${NAME}-control-plane`));
    operator.write("haproxy.cfg", "frontend idle\n  bind :6443\n");
    const bases = ["NODE_IMAGE", "BALANCER_IMAGE"].map(
      (name) => `--build-arg=${name}=${process.env[`QUORATE_${name}`]}`,
    );
    for (const [target, tag] of Object.entries({ node: NODE_IMAGE, balancer: BALANCER_IMAGE }))
      await operator.run(
        ...(["docker", "build", "--file=bench/kind.Dockerfile", `--target=${target}`, `--tag=${tag}`] as const),
        ...bases,
        operator.folder,
      );
  }

  /** Gives the timed part, which follows what kind needs only once for an engine. */
  async prepare({ servers, agents }: Shape): Promise<() => Promise<void>> {
    const { operator, template } = this;
    await operator.run("docker", "network", "create", "--subnet=172.30.1.0/24", "kind");
    const roles = [...Array<string>(servers).fill("control-plane"), ...Array<string>(agents).fill("worker")];
    const tags = {
      etcd: { local: { imageTag: template.tagOf("etcd") } },
      dns: { imageTag: template.tagOf("coredns") },
    };
    const patches = [
      { kind: "ClusterConfiguration", ...tags },
      { kind: "KubeletConfiguration", failCgroupV1: false },
    ];
    const config = operator.write("kind.json", {
      apiVersion: "kind.x-k8s.io/v1alpha4",
      kind: "Cluster",
      name: NAME,
      networking: { disableDefaultCNI: true },
      nodes: roles.map((role) => ({ role, image: NODE_IMAGE })),
      kubeadmConfigPatches: patches.map((patch) => JSON.stringify(patch)),
    });
    const nodes = roles.map((role, index) => {
      const number = index - roles.indexOf(role) + 1;
      return `${NAME}-${role}${number > 1 ? number : ""}`;
    });
    return async () => {
      await operator.run("kind", "create", "cluster", "--config", config);
      await awaitReady(operator, nodes, servers);
    };
  }

  load(image: string): Promise<unknown> {
    return this.operator.run("kind", "load", "docker-image", "--name", NAME, image);
  }

  async remove(): Promise<void> {
    await this.operator.run("kind", "delete", "cluster", "--name", NAME);
    await this.operator.run("docker", "network", "rm", "kind");
  }
}
