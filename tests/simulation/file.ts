// The user's cluster file, and the ways in which it changes.
import { nodesIn } from "../../packages/core/src/cluster/record-access.ts";
import { USER_FOLDER } from "./disk.ts";

const MOST_SERVERS = 5;
const [MANIFEST, SOURCE] = [`${USER_FOLDER}/manifest.yaml`, `${USER_FOLDER}/motd`];
export const COPY = "/etc/motd";

const TEXTS = {
  [MANIFEST]: (version) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {version: v${version}}}`,
  [SOURCE]: (version) => `Version ${version}`,
};

export class ClusterFile {
  #count = 0;
  #version = 0;
  #earlier;
  sans = [];

  constructor(site, servers) {
    const { dice, borrowed } = site;
    Object.assign(this, { site, dice, borrowed });
    this.putBack();
    this.servers = this.#nodes("s", servers);
    this.agents = this.#nodes("a", dice.pick([0, 0, 1]));
  }

  get nodes() {
    return [...this.servers, ...this.agents];
  }

  get spec() {
    return {
      name: "demo",
      driver: "simulated",
      allowEven: true,
      autoRepair: { after: "1m" },
      servers: this.servers,
      agents: this.agents,
      api: { sans: this.sans },
      manifests: [MANIFEST],
      files: [{ source: SOURCE, path: COPY }],
    };
  }

  /** What the files that it names hold now. */
  get texts() {
    return [MANIFEST, SOURCE].flatMap((path) => this.site.disk.get(path) ?? []);
  }

  /** Edits or removes one of the files that it names. */
  touch(removes) {
    const { site } = this;
    const path = this.dice.pick([MANIFEST, SOURCE]);
    site.log("user", `${removes ? "removes" : "edits"} ${path}`);
    if (removes) site.disk.delete(path);
    else site.disk.set(path, TEXTS[path](++this.#version));
  }

  putBack() {
    for (const [path, text] of Object.entries(TEXTS))
      if (!this.site.disk.has(path)) this.site.disk.set(path, text(this.#version));
  }

  toString() {
    const show = ({ name, machine }) => (machine ? `${name} on ${machine.host}` : name);
    return [...this.nodes.map(show), ...this.sans].join(", ");
  }

  edit(how) {
    const { servers, agents, sans } = this;
    this[how]();
    this.#earlier = { servers, agents, sans };
  }

  grow() {
    const count = Math.min(this.dice.pick([1, 2, 2]), MOST_SERVERS - this.servers.length);
    this.servers = [...this.servers, ...this.#nodes("s", count)];
    if (this.dice.chance(0.2)) this.agents = [...this.agents, ...this.#nodes("a", 1)];
  }

  shrink() {
    for (let count = this.dice.pick([1, 2, 2]); count > 0 && this.servers.length > 1; count--)
      this.servers = this.servers.toSpliced(this.dice.between(0, this.servers.length - 1), 1);
    if (this.dice.chance(0.3)) this.agents = this.agents.slice(1);
  }

  swap() {
    for (let count = this.dice.pick([1, 1, 2]); count > 0; count--)
      this.replace(this.dice.pick(this.servers).name, this.borrowed && this.dice.chance(0.5));
  }

  reorder() {
    this.servers = this.servers.toReversed();
  }

  /** Another name for the API, which takes a rollout. */
  rename() {
    this.sans = [`api${++this.#version}.example`];
  }

  revert() {
    Object.assign(this, this.#earlier);
  }

  /** Lists what the cluster has, and every voter that can still stay. */
  takeFrom(record) {
    const staying = nodesIn(record).filter(({ leaving, voted }) => !leaving || (voted && !leaving.committed));
    const listed = (role) =>
      staying.filter((node) => node.role === role).map(({ name, machine }) => ({ name, ...(machine && { machine }) }));
    const servers = listed("server");
    Object.assign(this, { servers: servers.length > 0 ? servers : record.spec.servers, agents: listed("agent") });
  }

  /** Puts a new machine in the node's place. */
  replace(name, keepName) {
    const renew = (node) => (node.name === name ? { ...this.#nodes(name[0], 1)[0], ...(keepName && { name }) } : node);
    this.servers = this.servers.map(renew);
    this.agents = this.agents.map(renew);
  }

  #nodes(prefix, count) {
    return Array.from({ length: count }, () => {
      const number = ++this.#count;
      return { name: `${prefix}${number}`, ...(this.borrowed && { machine: { host: `h${number}` } }) };
    });
  }
}
