// All that outlives a daemon: the machines, etcd, the Nodes and the disk, and the transcript of what befell them.
import { Consent } from "../consent.ts";
import { RECORD } from "../disk.ts";
import { Etcd } from "./etcd.ts";
import { Host } from "./host.ts";
import { Kube } from "./kube.ts";

export class Site {
  /** By the name of the node where the driver makes them, and by `host` where they are borrowed. */
  hosts = new Map();
  kube = new Kube(this);
  etcd;
  /** Of the daemon's machine: the text of each file, by its path. */
  disk = new Map();
  /** Of the daemon that runs, or that ran last. */
  wire;
  consent = new Consent(this);
  /** The titles of the steps that have succeeded. */
  steps = new Set();
  /** How each command has ended, such as `scale cancelled`. */
  outcomes = new Set();
  /** Oldest first. */
  snapshots = [];
  transcript = [];
  /** The first check that failed. */
  violation;
  #parsed = {};

  constructor(clock, dice, borrowed) {
    Object.assign(this, { clock, dice, borrowed });
  }

  get record() {
    const text = this.disk.get(RECORD);
    if (text !== this.#parsed.text) this.#parsed = { text, record: text && JSON.parse(text) };
    return this.#parsed.record;
  }

  hostOf(name) {
    return [...this.hosts.values()].findLast(({ owner }) => owner?.name === name);
  }

  /** The node has a machine, and Kubernetes counts on it. */
  isUp(name) {
    return this.hostOf(name) !== undefined && this.kube.isReady(name);
  }

  log(who, what) {
    this.clock.stir();
    this.note(who, what);
  }

  /** For what changes nothing. */
  note(who, what) {
    this.transcript.push({ at: this.clock.now, who, what });
  }

  /** Ends the simulation. An error would not do, since the product catches those. */
  violate(check, what) {
    if (this.violation) return;
    this.violation = { check, what };
    this.note("VIOLATION", `${check}: ${what}`);
    this.clock.stop();
  }

  addHost(id, address) {
    this.hosts.set(id, new Host(this, id, address));
    return this.hosts.get(id);
  }

  removeHost(host) {
    host.wipe();
    host.setPower("off");
    this.hosts.delete(host.id);
  }

  /** Data that has never been served is no cluster yet, and may be made again. */
  initialise(host) {
    if (this.etcd?.members.some(({ ownName }) => ownName))
      this.violate("one init", `${host.name} starts a second etcd cluster`);
    this.#foundOn(host);
  }

  /** Gives its id. */
  takeSnapshot(cluster, reason) {
    const [id, takenAt] = [`snapshot-${this.snapshots.length + 1}`, new Date().toISOString()];
    const [data, { revision }] = [structuredClone(this.kube.image()), this.etcd];
    this.snapshots.push({ id, takenAt, reason, revision, clusterId: cluster.id, cluster, data });
    return id;
  }

  snapshotNamed(name) {
    return this.snapshots.find(({ id }) => id === name);
  }

  /** The host becomes the only member of a new cluster, with the snapshot's data or else its own. */
  restore(host, revision, snapshot) {
    const running = this.etcd.members.find(({ upSince }) => upSince !== undefined);
    if (running) this.violate("one init", `${host.name} restores etcd while ${running.name} runs the old cluster`);
    this.consent.checkRestore(snapshot);
    if (snapshot) Object.assign(this.kube, structuredClone(snapshot.data));
    this.#foundOn(host).revision = revision;
  }

  /** The member's data is on a machine that can run. */
  holds(member) {
    return [...this.hosts.values()].some(({ disk, dead }) => disk.member === member && !dead);
  }

  /** Cuts all power, and gives what is on the disks. */
  image() {
    for (const host of this.hosts.values()) host.setPower("off");
    const hosts = [...this.hosts.values()].map(({ id, address, owner, disk }) => ({ id, address, owner, disk }));
    const { members, lastId } = this.etcd;
    return { now: this.clock.now, hosts, etcd: { members, lastId }, kube: this.kube.image(), disk: this.disk };
  }

  boot(image) {
    const { now, hosts, etcd, kube, disk } = structuredClone(image);
    this.clock.now = now;
    this.disk = disk;
    Object.assign(this.kube, kube);
    Object.assign(this.#found([]), etcd);
    for (const { id, address, ...host } of hosts) Object.assign(this.addHost(id, address), host).review();
  }

  #foundOn(host) {
    const etcd = this.#found([{ name: host.name, peerUrl: host.peerUrl }]);
    host.disk.member = etcd.leader = etcd.members[0];
    this.log(host.name, "has a new cluster's data");
    return etcd;
  }

  #found(founders) {
    this.etcd = new Etcd(this.clock, (what) => this.log("etcd", what), founders);
    return this.etcd;
  }
}
