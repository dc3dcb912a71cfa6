// Each role's permissions, as allow-lists that nats-server enforces. No role may use JetStream or publish events.
import {
  type BusUser,
  driverSubject,
  endpointOf,
  eventSubject,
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
/** A stream's chunk is acknowledged only once its reader has room, which can take long. */
const ANSWERS = { max: 1, expires: "1h" };

const ofDriver = (driver: string, ...rests: string[]): string[] => rests.map((rest) => driverSubject(driver, rest));

const LOOKING = METHODS.filter((method) => endpointOf(method).forViewers).map(subjectOf);

/** Every request, after its subject's root. */
export const REQUESTS = ["*", "*.*"];

/** What an admin needs beside its requests and its inbox. No subject may match both ways: see accounts.ts. */
export const ADMIN_SUBJECTS = {
  sends: [`${SUBJECT_ROOT}.stream.*.daemon.*`, ...ofDriver("*", "*", "stream.*.driver.*"), ...DISCOVERY],
  hears: [
    "_INBOX.>",
    eventSubject("*"),
    `${SUBJECT_ROOT}.stream.*.client.*`,
    ...ofDriver("*", "reply.*", "stream.*.caller.*"),
  ],
};

/** An admin sends its requests below `root`. */
export function permissionsOf({ name, role, driver = name }: Omit<BusUser, "createdAt">, root: string): Permissions {
  const inbox = `${inboxOf(name)}.>`;
  switch (role) {
    case "viewer":
      // No `allow_responses`: an event's reply subject is where the daemon waits for JetStream's acknowledgement.
      return {
        publish: { allow: [...LOOKING, ...DISCOVERY] },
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
            ...REQUESTS.map((rest) => `${root}.${rest}`),
            // Listed only where they add something: beside them, nats-server 2.10 denies `quorate.v1.cluster` to `*`.
            ...(root === SUBJECT_ROOT ? [] : LOOKING),
            ...ADMIN_SUBJECTS.sends,
          ],
          // An admin would receive such a message itself, and `allow_responses` would then let it publish anywhere.
          deny: [`${SUBJECT_ROOT}.events.*`],
        },
        subscribe: { allow: [inbox, EVENTS, ...ADMIN_SUBJECTS.hears] },
        allow_responses: ANSWERS,
      };
  }
}
