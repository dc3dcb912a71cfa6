import { type Call, messageOf, within } from "@quorate/sdk/internal";
import type { StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";

/** Long enough for a pod to leave a lost node. */
const WITHIN_MS = 90_000;

/** A broken add-on must not fail a repair or a renewal. */
export const waitOrWarn = (session: Session, call: StepCall, wait: (call: Call) => Promise<void>): Promise<void> =>
  within(WITHIN_MS * session.timeoutScale, call.signal, (signal) => wait({ ...call, signal })).catch(
    (error: unknown) => {
      call.signal.throwIfAborted();
      call.warn(`${messageOf(error)}. See \`quorate status ${session.record.name}\`.`);
    },
  );
