import { type EngineCluster, inspectEngine } from "@quorate/driver-docker/doctor";
import type { Settings } from "@quorate/driver-docker/settings";
import { abortable, DEFAULT_DRIVER, freeBytes, problemOf, within } from "@quorate/sdk/internal";
import { remoteBus } from "../daemon/remote.ts";
import { driverDefaults } from "../drivers.ts";
import { NodeCommand } from "../node/command.ts";
import { tell } from "../render/terminal.ts";
import { type Check, failed, failedBy, graded } from "./check.ts";
import { nodeDiskChecks, statusChecks, versionChecks } from "./cluster.ts";
import { engineChecks, homeCheck, programChecks } from "./machine.ts";
import { orphanCheck, orphansAmong } from "./orphans.ts";

const ANSWER_WITHIN_MS = 30_000;

export interface Report {
  readonly checks: readonly Check[];
  readonly orphans?: readonly EngineCluster[];
  /** How to connect to the Docker engine that has the orphans. */
  readonly settings?: Settings;
}

/** A command that runs `doctor`'s checks on this machine, and optionally on a cluster. */
export abstract class DiagnosticCommand extends NodeCommand {
  protected async diagnose(name: string | undefined, asked?: string): Promise<Report> {
    const bus = await this.busChecks().catch(failedBy("daemon"));
    const answers = bus.every(({ state }) => state !== "failed");
    const spec = name !== undefined && answers ? await this.storedSpec(name) : undefined;
    const driver = spec?.driver?.name ?? asked ?? DEFAULT_DRIVER;
    const here = remoteBus()
      ? { checks: [graded("machine", "skipped", "the daemon runs on another machine", "Run `quorate doctor` there.")] }
      : await this.machineReport(driver, spec?.driver as Settings | undefined, answers);
    const cluster = spec ? await this.clusterChecks(spec.name).catch(failedBy(spec.name)) : [];
    const versions = name === undefined && answers ? await this.allVersionChecks().catch(failedBy("state")) : [];
    return { ...here, checks: [...bus, ...here.checks, ...cluster, ...versions] };
  }

  private async busChecks(): Promise<Check[]> {
    const { version, runtime, pid, nats } = await this.request("daemon.status", {});
    return [
      graded("daemon", "ok", `${version} on ${runtime}, with pid ${pid}`),
      graded("nats-server", "ok", `${nats.version}, at ${nats.url}`),
    ];
  }

  private async machineReport(driver: string, stored: Settings | undefined, hasDaemon: boolean): Promise<Report> {
    const own = [await homeCheck(this.home), ...programChecks(driver)];
    if (driver !== "docker") return { checks: own };
    try {
      const settings = stored ?? ((await driverDefaults()).docker as Settings);
      const engine = await within(ANSWER_WITHIN_MS, undefined, (signal) => abortable(inspectEngine(settings), signal));
      const free = engine.local ? await freeBytes(engine.info.DockerRootDir).catch(() => undefined) : undefined;
      // List the daemon's clusters after Docker's, so that one created in between is not taken for an orphan.
      const known = hasDaemon ? await this.listClusters() : undefined;
      const ids = known?.unreadable.length === 0 ? known.clusters.map(({ id }) => id) : undefined;
      const orphans = ids && orphansAmong(engine.clusters, ids, this.home);
      const leftovers = orphans
        ? orphanCheck(orphans)
        : graded("leftovers", "skipped", "they can be found only when the daemon can read every record");
      const unreadable = known?.unreadable.map((problem) => failed("state", problem)) ?? [];
      return { checks: [...own, ...unreadable, ...engineChecks(engine, free), leftovers], orphans, settings };
    } catch (error) {
      return { checks: [...own, failed("engine", problemOf(error))] };
    }
  }

  private async allVersionChecks(): Promise<Check[]> {
    return (await this.listClusters()).clusters.flatMap(versionChecks);
  }

  private async clusterChecks(name: string): Promise<Check[]> {
    const machines = await this.machines(name);
    const status = await this.request("cluster.status", { name });
    const disks = await within(ANSWER_WITHIN_MS, undefined, (signal) =>
      nodeDiskChecks(status, machines, { signal, progress: tell }),
    );
    return [...statusChecks(status), ...disks];
  }
}
