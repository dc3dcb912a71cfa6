import type { Access } from "../access/access.ts";
import type { Helm } from "../charts/helm.ts";
import type { Forwards } from "../endpoint/forwards.ts";
import type { Bundles } from "../node/bundles.ts";
import type { Drivers, Sessions } from "../session/sessions.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import type { History } from "../store/history.ts";
import type { Store } from "../store/store.ts";

/** The parts of the daemon that operations and actions work with. */
export interface Services {
  readonly store: Store;
  readonly sessions: Sessions;
  readonly drivers: Drivers;
  readonly bundles: Bundles;
  readonly forwards: Forwards;
  readonly snapshots: Snapshots;
  readonly helm: Helm;
  readonly history: History;
  readonly access: Access;
}
