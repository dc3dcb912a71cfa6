import { EventEmitter, once } from "node:events";
import type { Secrets } from "@quorate/sdk/internal";

/** Passwords and other secrets, by cluster. They are kept only in this process's memory. */
export class SecretCache {
  private readonly secrets = new Map<string, Map<string, string>>();
  private readonly read = new Map<string, Set<string>>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  of(cluster: string): Secrets {
    return { get: (name) => this.secrets.get(cluster)?.get(name), keys: () => this.secrets.get(cluster)?.keys() ?? [] };
  }

  /** The same as `of`, but it remembers which of them the driver reads. */
  forDriver(cluster: string): Secrets {
    const held = this.of(cluster);
    const get = (name: string): string | undefined => {
      const value = held.get(name);
      if (value !== undefined) this.read.set(cluster, (this.read.get(cluster) ?? new Set<string>()).add(name));
      return value;
    };
    return { ...held, get };
  }

  /** The names of the secrets that the cluster's driver has read since the daemon started. */
  readByDriver(cluster: string): string[] {
    return [...(this.read.get(cluster) ?? [])];
  }

  add(cluster: string, secrets: Readonly<Record<string, string>> = {}): void {
    const held = this.secrets.get(cluster) ?? new Map<string, string>();
    const changed = Object.entries(secrets).filter(([name, value]) => held.get(name) !== value);
    if (changed.length === 0) return;
    this.secrets.set(cluster, new Map([...held, ...changed]));
    this.changes.emit(`of ${cluster}`);
  }

  /** Returns a function that waits until a secret has been added or changed since this call. */
  watch(cluster: string): (signal: AbortSignal) => Promise<void> {
    const held = this.secrets.get(cluster);
    return async (signal) => {
      if (this.secrets.get(cluster) === held)
        await once(this.changes, `of ${cluster}`, { signal }).catch(() => undefined);
    };
  }

  drop(cluster: string): void {
    this.secrets.delete(cluster);
    this.read.delete(cluster);
  }
}
