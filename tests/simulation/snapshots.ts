// The daemon's snapshots, with the model's Nodes and manifest in place of etcd's data.
import { Readable } from "node:stream";
import { withoutFailedChange } from "../../packages/core/src/cluster/rollout.ts";
import { bestSource } from "../../packages/core/src/snapshots/source.ts";

export class SimulatedSnapshots {
  files = {
    list: async () => ({ snapshots: this.site.snapshots.toReversed(), unreadable: [] }),
    get: async (_name, id) => this.site.snapshotNamed(id),
  };

  constructor(site) {
    this.site = site;
  }

  async take(session, reason, call) {
    await bestSource(session, call);
    return { path: this.site.takeSnapshot(withoutFailedChange(session.record), reason) };
  }

  async open(_name, id) {
    return { ...this.site.snapshotNamed(id), database: async () => Readable.from([]) };
  }
}
