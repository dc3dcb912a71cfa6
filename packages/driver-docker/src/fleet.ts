import type { Readable } from "node:stream";
import {
  abortable,
  type Call,
  type Command,
  capture,
  type Endpoint,
  type ExecResult,
  type ExposeRequest,
  type Fleet,
  type FleetRequest,
  failure,
  HAPROXY_IMAGE,
  type Isolation,
  type Machine,
  type MachineRequest,
  type Power,
  type Problem,
  type Published,
  type PublishRequest,
  problemOf,
  run,
  sleep,
} from "@quorate/sdk";
import type Docker from "dockerode";
import { dnsFaultIn } from "./adapt.ts";
import type { Context } from "./auxiliary.ts";
import { ensureBalancer } from "./balancer.ts";
import { awaitBoot, startNode } from "./boot.ts";
import { findContainer } from "./container.ts";
import { customise } from "./customise.ts";
import {
  type EngineInfo,
  explainEngineError,
  hasSecurityOption,
  isPodman,
  openEngine,
  readInfo,
  unlessNameHeld,
} from "./engine.ts";
import { execIn } from "./exec.ts";
import { hasFromCache, offering, sharingFor } from "./image-cache.ts";
import { nodeImageFor } from "./images.ts";
import { inotifyProblems } from "./inotify.ts";
import { formerSubnet, machinesIn, takeInventory } from "./inventory.ts";
import { type Exec, KeptShells } from "./kept-shell.ts";
import { countInotify, type Kernel, readKernel } from "./kernel.ts";
import { shared } from "./memoise.ts";
import { addressesOf, containerName, ID_LABEL, labelsOf, MACHINE_LABEL, NAME_LABEL } from "./names.ts";
import { ensureNetwork, machineAddress } from "./network.ts";
import { machineLabels, nodeOptions } from "./node.ts";
import { setPower } from "./power.ts";
import { engineProblems } from "./preflight.ts";
import { faultsOf, publish, REGISTRY_IMAGE } from "./publish.ts";
import { addonImage, ensureImage } from "./pull.ts";
import { release } from "./release.ts";
import { type MachineSettings, type Settings, settingsOf } from "./settings.ts";
import { ensureSharedNetwork, join, releaseSharedNetwork } from "./shared-network.ts";
import { createDataVolume, dataVolumes } from "./volumes.ts";

const NAME_HELD_MS = 200;

/** For all fleets, since the daemon opens a new one for each request. */
const shells = new KeptShells();

export class DockerFleet implements Fleet {
  private readonly docker: Docker;

  private readonly info = shared((): Promise<EngineInfo> => readInfo(this.docker));
  private readonly nodeImage = shared((call: Call) =>
    ensureImage(this.docker, this.fleet.settings.image ?? nodeImageFor(), call),
  );
  private readonly balancerImage = shared((call: Call) =>
    ensureImage(this.docker, this.fleet.settings.balancerImage ?? HAPROXY_IMAGE, call),
  );
  private readonly kernel = shared(
    async (call: Call): Promise<Kernel> =>
      readKernel(this.docker, await this.info(), await this.nodeImage(call), labelsOf(this.fleet.cluster)),
  );
  private readonly subnet = shared((call: Call) =>
    ensureNetwork(this.docker, {
      cluster: this.fleet.cluster,
      folder: this.fleet.folder,
      subnet: this.fleet.settings.subnet,
      ipv6: this.fleet.families?.includes("ipv6") ?? false,
      formerSubnet: async () => formerSubnet(this.fleet, await takeInventory(this.docker, this.fleet.cluster)),
      rangesToAvoid: async () => [...this.fleet.reservedRanges, ...(await this.kernel(call)).routes],
    }),
  );

  private readonly sharedNetwork = shared((name: string) => ensureSharedNetwork(this.docker, name));

  constructor(private readonly fleet: FleetRequest<Settings, MachineSettings>) {
    this.docker = openEngine(fleet.settings);
  }

  check(call: Call): Promise<Problem[]> {
    return this.explaining(call, async () => {
      const asked = Promise.all([this.info(), this.docker.listContainers({ all: true }), this.docker.listNetworks()]);
      const [info, containers, networks] = await abortable(asked, call.signal);
      const facts = { fleet: this.fleet, info, containers, networks };
      const problems = engineProblems(facts);
      // Report these before pulling any image, which is slow.
      if (problems.length > 0) return problems;
      const kernel = await this.kernel(call);
      await this.balancerImage(call);
      const image = await this.nodeImage(call);
      const countOpen = (): Promise<number> => countInotify(this.docker, info, image, labelsOf(this.fleet.cluster));
      return inotifyProblems(facts, kernel.inotifyInstances, countOpen);
    }).catch((error: unknown) => {
      call.signal.throwIfAborted();
      return [problemOf(error)];
    });
  }

  ensure(name: string, call: Call): Promise<Machine> {
    return this.explaining(call, async () => {
      await this.subnet(call);
      const found = await this.prepared(name, call);
      await startNode(this.docker, found);
      const fault = dnsFaultIn(await awaitBoot(this.docker.getContainer(found.Id), call));
      const hint = `It could pull no image. See \`docker logs ${found.Name.slice(1)}\`, and restart it once that is mended.`;
      if (fault) throw failure("boot-failed", `${name} ${fault}`, hint);
      return { name, state: "running", ...addressesOf(found.Config.Labels), isolation: await this.isolation() };
    });
  }

  list(call: Call): Promise<Machine[]> {
    return this.explaining(call, async () => {
      const asked = Promise.all([takeInventory(this.docker, this.fleet.cluster), this.isolation()]);
      return machinesIn(this.fleet, ...(await abortable(asked, call.signal)));
    });
  }

  exec(machine: string, command: Command, call: Call): Promise<ExecResult> {
    return this.explaining(call, async () => {
      const { cluster } = this.fleet;
      const found = await findContainer(this.docker, cluster, containerName(cluster, machine), call);
      if (found?.State.Status !== "running")
        throw failure("machine-down", `${machine}'s container is ${found?.State.Status ?? "gone"}`);
      const exec: Exec = (...args) => execIn(this.docker.getContainer(found.Id), ...args);
      return command.brief ? shells.run(found.Id + found.State.StartedAt, exec, command, call) : exec(command, call);
    });
  }

  expose(request: ExposeRequest, call: Call): Promise<Endpoint> {
    return this.explaining(call, async () => ensureBalancer(await this.context(call), request, call));
  }

  publish(request: PublishRequest, call: Call): Promise<Published> {
    return this.explaining(call, async () => publish(await this.context(call), request, call));
  }

  inspect(request: PublishRequest, call: Call): Promise<string[]> {
    return this.explaining(call, () => faultsOf({ docker: this.docker, cluster: this.fleet.cluster }, request, call));
  }

  power(machine: string, state: Power, call: Call): Promise<void> {
    return this.explaining(call, async () => {
      if (state === "on" && (await dataVolumes(this.docker, this.fleet.cluster)).has(machine)) {
        await this.subnet(call);
        await this.prepared(machine, call);
      }
      await setPower(this.docker, this.fleet, machine, state, call);
    });
  }

  pipeImage(machine: string, image: string, argv: readonly string[], call: Call): Promise<void> {
    return this.explaining(call, async () => {
      const found = await addonImage(this.docker, image, call);
      if ((await capture(this, machine, { argv: hasFromCache(found) }, call)).exitCode === 0) return;
      const input = (await this.docker.getImage(found.name).get()) as Readable;
      const importing = { purpose: `Importing ${image}`, argv: offering(found, argv), input };
      await run(this, machine, importing, call).finally(() => input.destroy());
    });
  }

  find(call: Call): Promise<string[]> {
    return this.explaining(call, async () => {
      const filters = { label: [`${NAME_LABEL}=${this.fleet.cluster.name}`, MACHINE_LABEL] };
      const containers = await abortable(this.docker.listContainers({ all: true, filters }), call.signal);
      return [...new Set(containers.flatMap(({ Labels }) => Labels[ID_LABEL] ?? []))];
    });
  }

  release(machines: readonly string[] | "all", call: Call): Promise<void> {
    return this.explaining(call, async () => {
      const { cluster, settings } = this.fleet;
      await release(this.docker, cluster, machines, call);
      if (machines === "all" && settings.network) await releaseSharedNetwork(this.docker, settings.network);
    });
  }

  /** The machine's container, ready to be started. */
  private async prepared(name: string, call: Call): Promise<Docker.ContainerInspectInfo> {
    const found = await this.findOrCreate(name, call);
    const { settings } = this.fleet;
    const { network } = settings;
    if (found.State.Status === "created")
      await customise(this.docker.getContainer(found.Id), settingsOf(settings, this.machine(name).settings));
    if (network && !found.State.Running) await join(this.docker, found, network, await this.sharedNetwork(network));
    return found;
  }

  /** Retries, since Docker reserves the name of a container that another call is creating before it shows it. */
  private async findOrCreate(name: string, call: Call): Promise<Docker.ContainerInspectInfo> {
    const { cluster } = this.fleet;
    for (; ; await sleep(NAME_HELD_MS, call.signal)) {
      const found =
        (await findContainer(this.docker, cluster, containerName(cluster, name), call)) ??
        (await this.create(name, call).catch(unlessNameHeld));
      if (found) return found;
    }
  }

  /** Not abortable: Docker would create the container anyway, possibly after `release` had found nothing. */
  private async create(name: string, call: Call): Promise<Docker.ContainerInspectInfo> {
    const machine = this.machine(name);
    const [image, subnet, info, volumes] = await Promise.all([
      this.nodeImage(call),
      this.subnet(call),
      this.info(),
      dataVolumes(this.docker, this.fleet.cluster),
    ]);
    call.signal.throwIfAborted();
    const settings = settingsOf(this.fleet.settings, machine.settings);
    const place = { ...this.fleet, subnet };
    const sharing = await sharingFor(this.docker, { image, info, mounts: settings.mounts, volume: volumes.get(name) });
    let volume = volumes.get(name)?.Name;
    if (isPodman(info))
      volume ??= await createDataVolume(this.docker, place.cluster, name, machineLabels(place, machine));
    const options = nodeOptions({ ...place, machine, settings, image, info, volume, sharing });
    return (await this.docker.createContainer(options)).inspect();
  }

  private machine(name: string): MachineRequest<MachineSettings> {
    const machine = this.fleet.machines.find((candidate) => candidate.name === name);
    if (!machine) throw failure("unknown-node", `${this.fleet.cluster.name} has no machine ${name}`);
    return machine;
  }

  private async isolation(): Promise<Isolation> {
    return hasSecurityOption(await this.info(), "rootless") ? "rootless-container" : "container";
  }

  private async context(call: Call): Promise<Context> {
    const subnet = await this.subnet(call);
    return {
      docker: this.docker,
      cluster: this.fleet.cluster,
      families: this.fleet.families,
      subnet,
      addressOf: (name) => machineAddress(subnet, this.machine(name).slot),
      nodeImage: () => this.nodeImage(call),
      balancerImage: () => this.balancerImage(call),
      registryImage: () => ensureImage(this.docker, this.fleet.settings.registryImage ?? REGISTRY_IMAGE, call),
    };
  }

  private explaining<T>({ signal }: Call, work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) => {
      throw signal.aborted && problemOf(error).code === "unexpected"
        ? signal.reason
        : explainEngineError(error, this.fleet.settings.host);
    });
  }
}
