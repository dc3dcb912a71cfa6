import {
  API_PORT,
  type Call,
  connect,
  type Driver,
  type Endpoint,
  type Fleet,
  type FleetRequest,
  failure,
  familiesOf,
  LOOPBACK,
  type Machine,
  messageOf,
  NEEDS,
  rangesIn,
  sleep,
  unknownOutcome,
} from "@quorate/sdk/internal";
import { Connection } from "../clients/connection.ts";
import { dialFromHere } from "../clients/dial.ts";
import { EtcdClient } from "../clients/etcd/client.ts";
import { KubeClient } from "../clients/kube/client.ts";
import { ETCD_CLIENT_PORT, ETCD_PEER_PORT } from "../cluster/addresses.ts";
import type { Drift, Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { nodesIn, serversBehindBalancer, timeoutScaleOf } from "../cluster/record-access.ts";
import type { Transition } from "../cluster/transitions/transition.ts";
import { daemonIdentity, type Identity } from "../pki/identity.ts";
import { etcdCredentialOf, type Sources } from "./sources.ts";

/** How many machines are probed in parallel. */
export const MACHINES_AT_ONCE = 16;
/** An unreachable server hangs instead of failing, so the next one is tried in parallel after this long. */
const ASK_NEXT_AFTER_MS = 700;

/** Returns the probes that find one kind of drift. `server` is one whose API server is ready, if there is one. */
export type DriftCheck = (
  session: Session,
  server: string | undefined,
  seen: Observation,
) => ((signal: AbortSignal) => Promise<Drift[]>)[];

interface SessionHooks {
  /** Only an operation's session has this. */
  commit?(transition: Transition): Promise<ClusterRecord>;
  readSources?(session: Session, call: Call): Promise<Sources>;
  readonly driftChecks?: readonly DriftCheck[];
}

/** What a session shares with the sessions of its drafts. */
class Shared {
  readonly machines = new Map<string, Machine>();
  readonly unclaimed = new Map<string, Machine>();
  opened?: { fleet: Fleet; nodes: ClusterRecord["nodes"]; key: string };
  sources?: Sources;
}

/** A `Call` that discards progress messages. */
export const silentCall = (signal: AbortSignal): Call => ({ signal, progress: () => undefined });

/** One cluster's machines, and the clients that reach them, for the length of an operation or a request. */
export class Session {
  private readonly connections = new Map<string, Connection>();
  private lastGood: string | undefined;

  constructor(
    private current: ClusterRecord,
    private readonly driver: Driver,
    private readonly driverContext: Pick<FleetRequest, "secrets" | "folder">,
    readonly hooks: SessionHooks = {},
    private readonly shared = new Shared(),
  ) {}

  /** The cluster's record. Only `commit` changes it. */
  get record(): ClusterRecord {
    return this.current;
  }

  /** The cluster's machines, as last listed or started. */
  get machines(): Map<string, Machine> {
    return this.shared.machines;
  }

  /** Hosts that answer, and that the cluster has not claimed. */
  get unclaimed(): Map<string, Machine> {
    return this.shared.unclaimed;
  }

  /** The factor for every timeout and polling interval: the cluster file's `patience`. */
  get timeoutScale(): number {
    return timeoutScaleOf(this.record.spec);
  }

  /** The driver's view of the cluster. Reopened when nodes change, or an adoption finds the real id and settings. */
  get fleet(): Fleet {
    const { id, name, spec, nodes, stage } = this.record;
    const { opened } = this.shared;
    if (opened?.nodes === nodes) return opened.fleet;
    const { name: _driver, ...settings } = spec.driver;
    const machines = nodesIn(this.record).map(({ name, slot, role, peerUrl, machine = {} }) => ({
      name,
      slot,
      settings: machine,
      needs: NEEDS[role],
      // Omitted during a create, where each server's join would otherwise reopen the fleet.
      address: stage === "built" && peerUrl ? new URL(peerUrl).hostname : undefined,
    }));
    const reservedRanges = [spec.network.podCIDR, spec.network.serviceCIDR].flatMap(rangesIn);
    const network = { reservedRanges, ...(spec.network.ipFamily && { families: familiesOf(spec) }) };
    const request = { cluster: { id, name }, settings, machines, ...network, patience: this.timeoutScale };
    const key = JSON.stringify(request);
    const fleet = opened?.key === key ? opened.fleet : this.driver.open({ ...request, ...this.driverContext });
    this.shared.opened = { fleet, nodes, key };
    return fleet;
  }

  /** Runs `work` with a read-only session of a record that is not stored. The machines that it lists stay known here. */
  drafting<T>(draft: ClusterRecord, work: (session: Session) => Promise<T>): Promise<T> {
    const session = this.withRecord(draft, this.shared);
    return work(session).finally(() => session.close());
  }

  /** A read-only session of another record, with its own list of machines. */
  withRecord(record: ClusterRecord, shared?: Shared): Session {
    return new Session(record, this.driver, this.driverContext, { ...this.hooks, commit: undefined }, shared);
  }

  /** A session as the daemon would have it after a restart, when the secret cache is empty. */
  withoutSecrets(record: ClusterRecord): Session {
    return new Session(record, this.driver, { ...this.driverContext, secrets: new Map() });
  }

  async commit(transition: Transition): Promise<void> {
    if (!this.hooks.commit) throw new Error("This session is read-only");
    this.current = await this.hooks.commit(transition);
  }

  /** The manifests, files and registries to put in the cluster. They are read once. */
  async sources(call: Call): Promise<Sources> {
    if (!this.hooks.readSources) throw new Error("This session has no files");
    this.shared.sources ??= await this.hooks.readSources(this, call);
    return this.shared.sources;
  }

  async listMachines(call: Call): Promise<void> {
    const machines = await this.fleet.list(call);
    this.machines.clear();
    this.unclaimed.clear();
    this.remember(...machines);
  }

  remember(...machines: readonly Machine[]): void {
    const nodes = new Map(nodesIn(this.record).map((node) => [node.name, node]));
    for (const machine of machines) {
      const { ip, ipv6, address = machine.address, ipv6Address = machine.ipv6Address } = nodes.get(machine.name) ?? {};
      // An unreachable host that was never provisioned holds nothing of the cluster's.
      if (machine.state === "unreachable" && this.record.borrowed && !ip) continue;
      const known = machine.state === "unclaimed" ? this.unclaimed : this.machines;
      known.set(machine.name, { ...machine, address: ip ?? address, ipv6Address: ipv6 ?? ipv6Address });
    }
  }

  /** Forgets a machine that has left, since another may take its name. */
  forget(name: string): void {
    this.machines.delete(name);
    for (const [key, connection] of this.connections)
      if (key.startsWith(`${name} `) && this.connections.delete(key)) connection.close();
  }

  machine(name: string): Machine {
    const machine = this.machines.get(name);
    if (!machine) throw failure("machine-down", `${name}'s machine does not exist`);
    return machine;
  }

  isRunning(name: string): boolean {
    return this.machines.get(name)?.state === "running";
  }

  etcd(server: string): EtcdClient {
    const identity = () => daemonIdentity(this.record, "etcd");
    return new EtcdClient(this.connect(server, { host: LOOPBACK, port: ETCD_CLIENT_PORT }, identity));
  }

  etcdPeerPort(server: string): Connection {
    const identity = () => daemonIdentity(this.record, "etcd");
    return this.connect(server, { host: this.machine(server).address, port: ETCD_PEER_PORT }, identity);
  }

  externalEtcd(via: string, endpoint: string): EtcdClient {
    const { hostname: host, port } = new URL(endpoint);
    const identity = async () => ({ host, ...(await etcdCredentialOf(this.record)) });
    return new EtcdClient(this.connect(via, { host, port: Number(port || 443) }, identity));
  }

  kube(server: string): KubeClient {
    const identity = () => daemonIdentity(this.record, "cluster");
    return new KubeClient(this.connect(server, { host: LOOPBACK, port: API_PORT }, identity));
  }

  /** A client that dials the endpoint directly from the daemon's machine, without the driver. */
  endpoint({ host, port }: Endpoint): KubeClient {
    const identity = async (): Promise<Identity> => ({ ...(await daemonIdentity(this.record, "cluster")), host });
    return new KubeClient(this.connect(undefined, { host, port }, identity));
  }

  /** Finds a joined server that is not being removed, and on which `probe` succeeds. Tries the last good one first. */
  async anyServer(probe: (server: string) => Promise<unknown>): Promise<string> {
    const names = serversBehindBalancer(this.record).flatMap(({ name, voted }) => (voted ? [name] : []));
    const attempts: Promise<string>[] = [];
    const causes: string[] = [];
    try {
      for (const name of names.sort((a, b) => Number(b === this.lastGood) - Number(a === this.lastGood))) {
        const attempt = probe(name).then(() => name);
        attempt.catch((error: unknown) => causes.push(`${name}: ${messageOf(error)}`));
        attempts.push(attempt);
        const found = await Promise.race([
          Promise.any(attempts).catch(() => undefined),
          sleep(ASK_NEXT_AFTER_MS * this.timeoutScale),
        ]);
        if (found) break;
      }
      this.lastGood = await Promise.any(attempts);
      return this.lastGood;
    } catch {
      throw unknownOutcome("no-server", `no server answers (${causes.join("; ")})`);
    }
  }

  readyServer(signal: AbortSignal): Promise<string> {
    return this.anyServer((server) => this.kube(server).assertReady(signal));
  }

  async anyKube(signal: AbortSignal): Promise<KubeClient> {
    return this.kube(await this.readyServer(signal));
  }

  close(): void {
    for (const connection of this.connections.values()) connection.close();
  }

  /** A cached connection from a machine, or else from the daemon's own. */
  private connect(machine: string | undefined, target: Endpoint, identity: () => Promise<Identity>): Connection {
    const key = `${machine ?? ""} ${target.host}:${target.port}`;
    const dial = (signal: AbortSignal) =>
      machine === undefined ? dialFromHere(target, signal) : connect(this.fleet, machine, target, silentCall(signal));
    const connection = this.connections.get(key) ?? new Connection(dial, identity, this.timeoutScale);
    this.connections.set(key, connection);
    return connection;
  }
}
