// One machine: its power, its disk, and the pods that its kubelet runs.
const API_START_MS = 1500;
const FIRST_BACK_OFF_MS = 10_000;
const LONGEST_BACK_OFF_MS = 300_000;

const blankDisk = () => ({
  marks: {},
  files: new Map(),
  /** By component, with the flags that matter. */
  manifests: new Map(),
  staged: new Set(),
  kubelet: false,
  /** The etcd member whose data it holds. */
  member: undefined,
  /** The id of the snapshot that it has been sent. */
  snapshot: undefined,
});

export class Host {
  /** `off` refuses connections, and `silent` leaves them hanging. */
  power = "on";
  /** Commands that were running at the last loss of power have ended. */
  boots = 0;
  /** What every duration on it is multiplied by. */
  slowness = 1;
  lockedUntil = 0;
  /** The node that it was made or claimed for. */
  owner;
  /** Changes when the system is installed afresh. */
  hostKey = 0;
  dead = false;
  disk = blankDisk();
  /** Its kubelet has been stopped, until a command or a boot starts it. */
  halted = false;
  /** When the daemon last asked its etcd member how it was. */
  askedAt;
  etcdRestarts = 0;
  kubeletSince;
  #apiSince;
  #etcdStart;

  constructor(site, id, address) {
    Object.assign(this, { site, id, address, peerUrl: `https://${address}:2380` });
  }

  get name() {
    return this.owner?.name ?? this.id;
  }

  get runsEtcd() {
    return this.disk.member?.upSince !== undefined;
  }

  get runsApi() {
    return this.site.clock.now >= this.#apiSince + API_START_MS;
  }

  get servesApi() {
    return this.runsApi && this.runsEtcd && this.disk.member.votes && this.site.etcd.works;
  }

  get isBlank() {
    return this.disk.files.size === 0 && Object.keys(this.disk.marks).length === 0;
  }

  setPower(power) {
    this.power = power;
    if (power !== "on") this.#endAll();
    this.review();
  }

  wipe() {
    this.#endAll();
    this.disk = blankDisk();
    this.owner = undefined;
  }

  halt() {
    this.#stopEtcd();
    this.halted = true;
    this.#apiSince = undefined;
  }

  eraseEtcd() {
    this.#stopEtcd();
    this.disk.member = undefined;
    this.review();
  }

  /** Another manifest is another pod. */
  writeEtcdManifest(manifest) {
    if (manifest.config !== this.disk.manifests.get("etcd")?.config) this.#stopEtcd();
    this.disk.manifests.set("etcd", manifest);
  }

  /** Does what the kubelet would. Its pods outlive it. */
  review() {
    const { manifests, kubelet, marks } = this.disk;
    if (this.power !== "on" || !kubelet || this.halted || marks.dormant) {
      this.kubeletSince = undefined;
      return;
    }
    if (this.kubeletSince === undefined) {
      this.kubeletSince = this.site.clock.now;
      this.site.kube.kubeletStarted(this);
    }
    this.#apiSince = manifests.has("kube-apiserver") ? (this.#apiSince ?? this.site.clock.now) : undefined;
    if (!manifests.has("etcd")) this.#stopEtcd();
    else if (!this.runsEtcd && !this.#etcdStart) this.#startEtcdIn(this.site.dice.between(200, 1500) * this.slowness);
  }

  #startEtcdIn(ms) {
    this.#etcdStart = this.site.clock.after(ms, () => {
      this.#etcdStart = undefined;
      if (this.kubeletSince === undefined) return;
      const { disk, site } = this;
      const { existing, peers = [this.peerUrl] } = disk.manifests.get("etcd");
      if (!disk.member && !existing) site.initialise(this);
      disk.member ??= site.etcd?.join(this.peerUrl, peers);
      if (disk.member && site.etcd.start(disk.member, this.name)) return site.log(this.name, "etcd starts");
      if (this.etcdRestarts === 0) site.log(this.name, "etcd exits, and will again");
      this.#startEtcdIn(Math.min(FIRST_BACK_OFF_MS * 2 ** this.etcdRestarts++, LONGEST_BACK_OFF_MS));
    });
  }

  #stopEtcd() {
    this.site.clock.cancel(this.#etcdStart);
    this.#etcdStart = undefined;
    this.etcdRestarts = 0;
    if (this.disk.member) this.site.etcd.stop(this.disk.member);
  }

  #endAll() {
    this.#stopEtcd();
    this.boots++;
    this.halted = false;
    this.lockedUntil = 0;
    this.kubeletSince = this.#apiSince = undefined;
  }
}
