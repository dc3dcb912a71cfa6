import type { Duplex } from "node:stream";
import {
  type Call,
  type Command,
  type Endpoint,
  type ExecResult,
  type Fleet,
  type FleetRequest,
  failure,
  type Machine,
  type MachineRequest,
  needsCredentials,
  type Problem,
  ProblemError,
  problem,
  problemOf,
  run,
} from "@quorate/sdk";
import { resolveConfig } from "./config.ts";
import { connectOn } from "./connect.ts";
import { execOn, type Remote } from "./exec.ts";
import { HOST_KEY_CHANGED } from "./host-keys.ts";
import markerScript from "./marker.sh";
import { Pool } from "./pool.ts";
import { type MachineSettings, SECRETS, type Settings, VARIABLE } from "./settings.ts";

interface Observation {
  readonly machine: Machine;
  /** Why the host cannot be used. */
  readonly problem?: Problem;
}

/** Each of these leaves a failed attempt in the host's log, which tools such as fail2ban count. */
const REFUSALS = new Set(["ssh-login", "no-privilege"]);

/** Most hosts offer to take a password, so this is also how one looks that has merely lost the user's key. */
const mayHaveLostKey = ({ needs }: Problem): boolean =>
  needs?.every(({ secret }) => secret === SECRETS.password || secret.startsWith(VARIABLE)) ?? false;

function assertHasSecrets(problems: readonly Problem[]): void {
  const lacking = problems.filter(({ needs }) => needs);
  if (lacking.length === 0) return;
  const needs = new Map(lacking.flatMap((each) => each.needs ?? []).map((need) => [need.secret, need]));
  const distinct = (key: "message" | "hint"): (string | undefined)[] => [...new Set(lacking.map((each) => each[key]))];
  throw needsCredentials(distinct("message").join("; "), distinct("hint").join(" "), [...needs.values()]);
}

export class SshFleet implements Fleet {
  constructor(private readonly fleet: FleetRequest<Settings, MachineSettings>) {}

  async check(call: Call): Promise<Problem[]> {
    const problems = (await this.observeAll(call)).flatMap((observation) => observation.problem ?? []);
    assertHasSecrets(problems);
    return problems;
  }

  async ensure(name: string, call: Call): Promise<Machine> {
    const observation = await this.marker("claim", name, call);
    if (observation.problem) throw new ProblemError(observation.problem);
    return observation.machine;
  }

  async list(call: Call): Promise<Machine[]> {
    return (await this.observeAll(call)).map(({ machine }) => machine);
  }

  exec(machine: string, command: Command, { signal }: Call): Promise<ExecResult> {
    return execOn(this.remote(machine), command, signal);
  }

  connect(machine: string, target: Endpoint, { signal }: Call): Promise<Duplex | undefined> {
    return connectOn(this.remote(machine), target, signal);
  }

  async release(machines: readonly string[] | "all", call: Call): Promise<void> {
    const names = machines === "all" ? this.fleet.machines.map(({ name }) => name) : machines;
    await Promise.all(names.map((name) => this.marker("release", name, call))).catch((error: unknown) => {
      // `forget` passes over a host that refuses, but waits for a secret.
      const cause = problemOf(error);
      throw mayHaveLostKey(cause) ? failure("ssh-login", cause.message, cause.hint) : error;
    });
  }

  /** Reports an unusable host as unreachable. Throws for a changed host key or a missing secret. */
  private async observeAll(call: Call): Promise<Observation[]> {
    const unreachable = (name: string, cause: Problem): Observation => ({
      machine: {
        name,
        state: "unreachable",
        address: "",
        isolation: "none",
        why: cause.message,
        refuses: REFUSALS.has(cause.code) || mayHaveLostKey(cause),
      },
      problem: cause,
    });
    const observations = await Promise.all(
      this.fleet.machines.map(({ name }) =>
        this.marker("read", name, call).catch((error: unknown) => unreachable(name, problemOf(error))),
      ),
    );
    call.signal.throwIfAborted();
    const problems = observations.flatMap((observation) => observation.problem ?? []);
    const changed = problems.find(({ code }) => code === HOST_KEY_CHANGED);
    if (changed) throw new ProblemError(changed);
    // One host that has lost the key must not keep the user from the others.
    const someAnswer = observations.some(({ machine }) => machine.state !== "unreachable");
    assertHasSecrets(problems.filter((each) => !(someAnswer && mayHaveLostKey(each))));
    return observations;
  }

  /** Runs marker.sh. The marker includes the slot, to tell a removed node's host from a new node of the same name. */
  private async marker(action: "read" | "claim" | "release", name: string, call: Call): Promise<Observation> {
    const { cluster } = this.fleet;
    const { slot, settings } = this.request(name);
    const ours = `${cluster.id} ${cluster.name} ${name} ${slot}`;
    const output = await run(
      this,
      name,
      { purpose: "Reading /etc/quorate/owner", argv: ["bash", "-c", markerScript, "marker", action, ours] },
      call,
    );
    const [addresses = "", kind, owner = ""] = output.toString().split("\n");
    const [address = "", ipv6Address] = addresses.split(" ");
    const machine: Machine = {
      name,
      address,
      ...(ipv6Address && { ipv6Address }),
      isolation: kind === "container" ? "container" : "none",
      state: owner === ours ? "running" : "unclaimed",
    };
    if (owner === ours || owner === "") return { machine };
    const [id, otherCluster, node] = owner.split(" ");
    const whose = id === cluster.id ? "this cluster" : `another cluster, ${otherCluster} (${id})`;
    const hint =
      id === cluster.id
        ? "Remove that node first. If it has left, run /etc/quorate/uninstall on the host, which wipes it."
        : `Remove it from there first. If the record of ${otherCluster} is lost, \`quorate adopt -f FILE\` with that cluster's file brings it back. Only if the cluster is gone, run /etc/quorate/uninstall on the host, which wipes it.`;
    return {
      machine,
      problem: problem("host-taken", `${settings.host} is claimed as the node ${node} of ${whose}`, hint),
    };
  }

  private request(name: string): MachineRequest<MachineSettings> {
    const machine = this.fleet.machines.find((candidate) => candidate.name === name);
    if (!machine) throw failure("unknown-node", `${this.fleet.cluster.name} has no machine ${name}`);
    return machine;
  }

  private remote(name: string): Remote {
    const { cluster, settings, secrets, folder, patience: timeoutScale } = this.fleet;
    const destination = { host: name, ...settings, ...this.request(name).settings };
    // A caller that has no secrets must not reuse a connection that needed one.
    const scope = [...secrets.keys()].length > 0 ? `${cluster.id} with secrets` : cluster.id;
    const pool = Pool.for(destination, { scope, folder, secrets, timeoutScale, resolve: resolveConfig });
    return { host: destination.host, pool, secrets, timeoutScale };
  }
}
