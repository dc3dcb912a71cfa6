import {
  API_PORT,
  type Call,
  connect,
  type Driver,
  type Fleet,
  failure,
  LOOPBACK,
  type Machine,
  type MachineRequest,
  messageOf,
  unknownOutcome,
} from "@quorate/sdk";
import { ETCD_CLIENT_PORT } from "../cluster/addresses.ts";
import { type ClusterRecord, nodesIn, serversIn, stored } from "../cluster/record.ts";
import { EtcdClient } from "../etcd/client.ts";
import { KubeClient } from "../kube/client.ts";
import { type Identity, Link } from "../link/link.ts";
import { daemonCredential } from "../pki/authorities.ts";

const MIB = 2 ** 20;
/** An idle node's use as measured in the lab, with a little room. */
const NEEDS = {
  server: { memoryBytes: 600 * MIB, inotifyInstances: 30 },
  agent: { memoryBytes: 200 * MIB, inotifyInstances: 16 },
} as const;

export type Save = (change: (record: ClusterRecord) => ClusterRecord) => Promise<ClusterRecord>;

export const silent = (signal: AbortSignal): Call => ({ signal, progress: () => undefined });

/** One cluster's machines, and the clients that reach them, for the length of an operation or a request. */
export class Session {
  readonly fleet: Fleet;
  /** As last listed or booted. */
  readonly machines = new Map<string, Machine>();
  private readonly links = new Map<string, Link>();
  private readonly identities = new Map<string, Promise<Identity>>();

  constructor(
    public record: ClusterRecord,
    driver: Driver,
    private readonly store: Save = () => Promise.reject(new Error("This session only looks")),
  ) {
    const { name: _driver, ...settings } = record.spec.driver;
    const machines = nodesIn(record).map(
      ({ name, slot, role, machine = {} }): MachineRequest<Record<string, unknown>> => {
        return { name, slot, settings: machine, needs: NEEDS[role] };
      },
    );
    const reservedRanges = [record.spec.network.podCIDR, record.spec.network.serviceCIDR];
    this.fleet = driver.open({ cluster: { id: record.id, name: record.name }, settings, machines, reservedRanges });
  }

  async save(change: (record: ClusterRecord) => ClusterRecord): Promise<void> {
    this.record = await this.store(change);
  }

  async listMachines(call: Call): Promise<void> {
    const machines = await this.fleet.list(call);
    this.machines.clear();
    for (const machine of machines) this.machines.set(machine.name, machine);
  }

  machine(name: string): Machine {
    const machine = this.machines.get(name);
    if (!machine) throw failure("machine-down", `${name}'s machine does not exist`);
    return machine;
  }

  etcd(server: string): EtcdClient {
    return new EtcdClient(this.link(server, ETCD_CLIENT_PORT, "etcd"));
  }

  kube(server: string): KubeClient {
    return new KubeClient(this.link(server, API_PORT, "cluster"));
  }

  /** The first of the servers that have voted on which `probe` succeeds. */
  async anyServer(probe: (server: string) => Promise<unknown>): Promise<string> {
    const causes: string[] = [];
    for (const { name } of serversIn(this.record).filter(({ voted }) => voted)) {
      try {
        await probe(name);
        return name;
      } catch (error) {
        causes.push(`${name}: ${messageOf(error)}`);
      }
    }
    throw unknownOutcome("no-server", `no server answers (${causes.join("; ")})`);
  }

  readyServer(signal: AbortSignal): Promise<string> {
    return this.anyServer((server) => this.kube(server).assertReady(signal));
  }

  async anyKube(signal: AbortSignal): Promise<KubeClient> {
    return this.kube(await this.readyServer(signal));
  }

  close(): void {
    for (const link of this.links.values()) link.close();
  }

  private link(machine: string, port: number, authority: "cluster" | "etcd"): Link {
    const key = `${machine}:${port}`;
    const link =
      this.links.get(key) ??
      new Link(
        (signal) => connect(this.fleet, machine, port, silent(signal)),
        () => this.identity(authority),
      );
    this.links.set(key, link);
    return link;
  }

  private identity(name: "cluster" | "etcd"): Promise<Identity> {
    const authority = stored(this.record, "authorities")[name];
    const identity =
      this.identities.get(name) ??
      daemonCredential(authority).then((pair) => ({ ...pair, host: LOOPBACK, ca: authority.cert }));
    this.identities.set(name, identity);
    return identity;
  }
}
