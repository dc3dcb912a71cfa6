import { type Call, DRIVER_AWAY, problemOf, within } from "@quorate/sdk/internal";
import type { Observation } from "../cluster/observation.ts";
import { observe } from "../observe/observe.ts";
import { preflight } from "../operations/apply/preflight.ts";
import { assertUnattended } from "../operations/apply/unattended.ts";
import type { Session } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Sources } from "../session/sources.ts";
import { perform, type Workplace } from "./actions.ts";
import { takesIn, type World } from "./job.ts";
import type { Pace } from "./pace.ts";

const OBSERVE_WITHIN_MS = 2 * 60_000;

/** For planning. A connection may drop just then. */
export function observeForPlan(session: Session, call: Call): Promise<Observation> {
  const once = (): Promise<Observation> =>
    within(OBSERVE_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
      observe(session, "planning", { ...call, signal }),
    );
  return once().catch((error: unknown) => (problemOf(error).retryable ? once() : Promise.reject(error)));
}

export function realWorld(
  session: Session,
  workplace: Omit<Workplace, "sources">,
  pace: Pace,
  sessions: Sessions,
): World {
  let read: Sources | undefined;
  const sources = async (call: Call): Promise<Sources> =>
    (read ??= await sessions.sources(session, takesIn(session.record.operation.kind), call));
  const paced = <T>({ signal }: Call, work: () => Promise<T>): Promise<T> =>
    pace.run(session.record.name, work, signal);
  return {
    observe: (call) => paced(call, () => observeForPlan(session, call)),
    digests: async (call) => (await sources(call)).digests,
    async preflight(observed, call) {
      await paced(call, () => preflight(session, observed, workplace.bundles, call, workplace.warn));
      // Only these set a policy. A repair by someone who has just typed a password is not refused for one's sake.
      if (["create", "apply", "adopt"].includes(session.record.operation.kind)) await assertUnattended(session, call);
    },
    async perform(step, call) {
      const supplied = { ...workplace, sources: await sources(call) };
      await paced(call, () => perform(step, session, call, supplied)).catch(async (error: unknown) => {
        // The next try is worth making only once the driver is back.
        if (problemOf(error).code === DRIVER_AWAY)
          await sessions.awaitDriver(session.record, call).catch(() => undefined);
        throw error;
      });
    },
    async settle() {
      if (session.record.access === "forwarded") await workplace.forwards.open(session.record);
    },
  };
}
