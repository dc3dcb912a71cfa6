// What each role may do, as the allow-lists that nats-server enforces. None of them has JetStream or may publish events.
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
  readonly publish: { readonly allow: readonly string[]; readonly deny?: readonly string[] };
  readonly subscribe: { readonly allow: readonly string[] };
  readonly allow_responses?: { readonly max: number; readonly expires: string };
}

const DISCOVERY = ["PING", "INFO", "STATS"].flatMap((verb) => [`$SRV.${verb}`, `$SRV.${verb}.>`]);
const EVENTS = `${SUBJECT_ROOT}.events.>`;
/** A chunk is answered once its reader has room, which can take long. */
const ANSWERS = { max: 1, expires: "1h" };

const ofDriver = (driver: string, ...rests: string[]): string[] => rests.map((rest) => driverSubject(driver, rest));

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
        publish: { allow: ofDriver(driver, "describe", "reply.*", "stream.*.caller.*") },
        subscribe: { allow: [inbox, ...ofDriver(driver, "*", "reply.*", "stream.*.driver.*")] },
      };
    case "admin":
      return {
        publish: {
          allow: [
            ...["*", "*.*", "stream.*.daemon.*"].map((rest) => `${SUBJECT_ROOT}.${rest}`),
            ...ofDriver("*", "*", "stream.*.driver.*"),
            ...DISCOVERY,
          ],
          // It would receive this itself, and could then answer on any subject.
          deny: [`${SUBJECT_ROOT}.events.*`],
        },
        subscribe: {
          allow: [
            "_INBOX.>",
            inbox,
            EVENTS,
            `${SUBJECT_ROOT}.stream.*.client.*`,
            ...ofDriver("*", "reply.*", "stream.*.caller.*"),
          ],
        },
        allow_responses: ANSWERS,
      };
  }
}
