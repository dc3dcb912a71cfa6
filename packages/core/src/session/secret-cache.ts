import { EventEmitter, once } from "node:events";
import type { Secrets } from "@quorate/sdk/internal";

/** Passwords and other secrets, by cluster. They are kept only in this process's memory. */
export class SecretCache {
  private readonly secrets = new Map<string, Map<string, string>>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  of(cluster: string): Secrets {
    return { get: (name) => this.secrets.get(cluster)?.get(name), keys: () => this.secrets.get(cluster)?.keys() ?? [] };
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
  }
}
