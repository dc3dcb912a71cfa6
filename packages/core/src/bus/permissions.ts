// What each role may do, as the allow-lists that nats-server enforces. Only the daemon may use JetStream or publish events.
import {
  type BusUser,
  driverSubject,
  endpointOf,
  inboxOf,
  METHODS,
  SUBJECT_ROOT,
  subjectOf,
} from "@quorate/sdk/internal";

export interface Permissions {
  readonly publish: { readonly allow: readonly string[] };
  readonly subscribe: { readonly allow: readonly string[] };
  readonly allow_responses?: { readonly max: number; readonly expires: string };
}

const DISCOVERY = ["PING", "INFO", "STATS"].flatMap((verb) => [`$SRV.${verb}`, `$SRV.${verb}.>`]);
const EVENTS = `${SUBJECT_ROOT}.events.>`;
/** A chunk is answered once its reader has room, which can take long. */
const ANSWERS = { max: 1, expires: "1h" };

export function permissionsOf({ name, role, driver = name }: Omit<BusUser, "createdAt">): Permissions {
  const inbox = `${inboxOf(name)}.>`;
  switch (role) {
    case "viewer":
      // It may answer nothing: an event's reply subject is where the daemon awaits JetStream's word.
      return {
        publish: { allow: [...METHODS.filter((method) => endpointOf(method).forViewers).map(subjectOf), ...DISCOVERY] },
        subscribe: { allow: [inbox, EVENTS] },
      };
    case "driver":
      return {
        publish: { allow: ["describe", "stream.*.caller.*"].map((rest) => driverSubject(driver, rest)) },
        subscribe: { allow: [inbox, ...["*", "stream.*.driver.*"].map((rest) => driverSubject(driver, rest))] },
        allow_responses: ANSWERS,
      };
    case "admin":
      return {
        publish: {
          allow: [
            ...["*", "*.*", "stream.*.daemon.*"].map((rest) => `${SUBJECT_ROOT}.${rest}`),
            ...["*", "stream.*.driver.*"].map((rest) => driverSubject("*", rest)),
            ...DISCOVERY,
          ],
        },
        subscribe: {
          allow: [
            "_INBOX.>",
            inbox,
            EVENTS,
            `${SUBJECT_ROOT}.stream.*.client.*`,
            driverSubject("*", "stream.*.caller.*"),
          ],
        },
        allow_responses: ANSWERS,
      };
  }
}
