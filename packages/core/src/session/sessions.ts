import {
  type Call,
  DRIVER_AWAY,
  type Driver,
  type DriverDefaults,
  messageOf,
  PermanentError,
  problemOf,
  type RemoteDriver,
  waitFor,
  within,
} from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { AppliedStore } from "../store/applied.ts";
import { sourcesFor } from "./last-applied.ts";
import type { SecretCache } from "./secret-cache.ts";
import { type DriftCheck, Session } from "./session.ts";

const RECONNECT_WITHIN_MS = 30 * 60_000;

export interface Drivers {
  names(): Promise<string[]>;
  /** For a remote driver that is disconnected, returns its last known description. */
  get(name: string): Promise<Driver & Partial<RemoteDriver>>;
  /** Throws the reason if the driver cannot be called now. */
  assertPresent(name: string): Promise<void>;
  folderOf(name: string): string;
  /** The driver defaults in the daemon's config file, for clients that do not fill in defaults themselves. */
  defaults(): Promise<DriverDefaults>;
}

/** Opens a session for a cluster, with its driver, its secrets and its last applied content. */
export class Sessions {
  constructor(
    private readonly drivers: Drivers,
    readonly secrets: SecretCache,
    readonly applied: AppliedStore,
    private readonly driftChecks: readonly DriftCheck[] = [],
  ) {}

  /** Without `commit`, the session is read-only. */
  async open(record: ClusterRecord, commit?: Session["hooks"]["commit"], readsFiles = false): Promise<Session> {
    const { name } = record.spec.driver;
    const driverContext = { secrets: this.secrets.forDriver(record.name), folder: this.drivers.folderOf(name) };
    return new Session(record, await this.drivers.get(name), driverContext, {
      commit,
      readSources: (session, call) => sourcesFor(session, this.applied, readsFiles, call),
      driftChecks: this.driftChecks,
    });
  }

  isDriverAway({ spec }: ClusterRecord): Promise<boolean> {
    return this.drivers.assertPresent(spec.driver.name).then(
      () => false,
      (error: unknown) => problemOf(error).code === DRIVER_AWAY,
    );
  }

  async awaitDriver({ spec }: ClusterRecord, call: Call): Promise<void> {
    const { name } = spec.driver;
    let told = false;
    const probe = (): Promise<void> =>
      this.drivers.assertPresent(name).catch((error: unknown) => {
        if (problemOf(error).code !== DRIVER_AWAY) throw new PermanentError(problemOf(error));
        if (!told) call.progress(`waiting for the ${name} driver: ${messageOf(error)}`);
        told = true;
        throw error;
      });
    await within(RECONNECT_WITHIN_MS, call.signal, (signal) =>
      waitFor(`the ${name} driver`, { ...call, signal }, probe, { everyMs: 500 }),
    );
  }
}
