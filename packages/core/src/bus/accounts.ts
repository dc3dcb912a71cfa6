// How the daemon learns who has sent a request. NATS does not tell a subscriber, so each admin has an account of its
// own, from which the server imports requests under a subject that has the admin's name. No client can choose that.
import { driverSubject, inboxOf, rootFor, SUBJECT_ROOT } from "@quorate/sdk/internal";
import { type Account, DAEMON_CONNECTION, serverEntry } from "./bus.ts";
import { ADMIN_SUBJECTS, REQUESTS } from "./permissions.ts";

/** It has the daemon, its events, the viewers and the drivers. No user's name has capitals, so none can be this. */
export const DAEMON_ACCOUNT = "QUORATE";

type Login = Omit<Account, "createdAt">;

/** An admin both sends and hears these. NATS refuses a subject that is a stream both ways, so one way is a service. */
const DRIVER_REPLIES = driverSubject("*", "reply.*");
const EVERYTHING = { stream: ">" };

const importsFrom = ({ name: account }: Login): object[] => [
  ...REQUESTS.map((rest) => ({
    stream: { account, subject: `${SUBJECT_ROOT}.${rest}` },
    to: `${rootFor(account)}.${rest}`,
  })),
  ...[...ADMIN_SUBJECTS.sends, `${DAEMON_CONNECTION.inboxPrefix}.>`].map((subject) => ({
    stream: { account, subject },
  })),
];

const accountOf = (admin: Login): object => ({
  users: [serverEntry(admin, SUBJECT_ROOT)],
  exports: [EVERYTHING],
  imports: [
    ...[`${inboxOf(admin.name)}.>`, ...ADMIN_SUBJECTS.hears].map((subject) => ({
      stream: { account: DAEMON_ACCOUNT, subject },
    })),
    { service: { account: DAEMON_ACCOUNT, subject: DRIVER_REPLIES } },
  ],
});

/** The `accounts` of nats-server's configuration. */
export function natsAccounts(daemon: { user: string; password: string }, logins: readonly Login[]): object {
  const admins = logins.filter(({ role }) => role === "admin");
  const others = logins.filter(({ role }) => role !== "admin");
  return {
    [DAEMON_ACCOUNT]: {
      jetstream: "enabled",
      users: [daemon, ...others.map((login) => serverEntry(login, SUBJECT_ROOT))],
      exports: [EVERYTHING, { service: DRIVER_REPLIES }],
      imports: admins.flatMap(importsFrom),
    },
    ...Object.fromEntries(admins.map((admin) => [admin.name, accountOf(admin)])),
  };
}
