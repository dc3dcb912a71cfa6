import { join } from "node:path";
import {
  BUILT_IN_DRIVERS,
  type BusUser,
  dropDescription,
  inboxOf,
  type ReplyOf,
  type RequestOf,
  ROLES,
  refusal,
  rootFor,
  userSchema,
  variablesOf,
  writeDocument,
} from "@quorate/sdk/internal";
import pLimit from "p-limit";
import type { Logger } from "pino";
import { z } from "zod";
import { DAEMON_USER, LOCAL_USER } from "../engine/sender.ts";
import { readOrSetAside } from "../store/salvage.ts";
import { type Account, type Bus, serverEntry } from "./bus.ts";
import { newPassword } from "./nats-config.ts";

const fileSchema = z.object({ users: z.array(userSchema.extend({ role: z.enum(ROLES), password: z.string() })) });
const pathIn = (home: string): string => join(home, "users.json");
const publicUser = ({ password: _password, ...user }: Account): BusUser => user;

export const readAccounts = async (home: string, log: Logger): Promise<Account[]> =>
  (await readOrSetAside(pathIn(home), fileSchema, "Each user must be added again.", log))?.users ?? [];

/** Who may use the bus, beside the daemon and its local CLI. */
export class Users {
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly home: string,
    private readonly bus: Bus,
    private accounts: readonly Account[],
  ) {}

  list(): BusUser[] {
    return this.accounts.map(publicUser);
  }

  /** A remote driver may not take the name of one of `plugIns`, since it would get its clusters and secrets. */
  add({ name, role, driver }: RequestOf<"user.add">, plugIns: readonly string[]): Promise<ReplyOf<"user.add">> {
    return this.oneAtATime(async () => {
      if ([DAEMON_USER, LOCAL_USER].includes(name))
        throw refusal("name-in-use", `The user ${name} is the daemon's own`, "Choose another name.");
      if (this.accounts.some((account) => account.name === name))
        throw refusal(
          "name-in-use",
          `A user named ${name} exists already`,
          "For a new password or role, remove it first.",
        );
      if (driver && role !== "driver")
        throw refusal("bad-request", `Only the role driver serves a driver, and this is ${role}`);
      const served = role === "driver" ? (driver ?? name) : undefined;
      if (served && [...BUILT_IN_DRIVERS, ...plugIns].includes(served))
        throw refusal(
          "name-in-use",
          `The daemon runs a driver named ${served} itself`,
          "Give the remote driver another name.",
        );

      const account = { name, role, driver: served, createdAt: new Date().toISOString(), password: newPassword() };
      await this.change([...this.accounts, account]);
      const { url, caFile } = this.bus.address;
      const joined = !this.bus.admit;
      // Someone else's server adds no name to a request, so there an admin may send only on subjects that have its own.
      const subjectRoot = joined && role === "admin" ? rootFor(name) : undefined;
      const login = { user: name, password: account.password, inboxPrefix: inboxOf(name), subjectRoot };
      return {
        user: publicUser(account),
        env: variablesOf({ url, caFile, ...login }),
        serverEntry: joined ? serverEntry(account, rootFor(name)) : undefined,
      };
    });
  }

  remove(name: string): Promise<ReplyOf<"user.remove">> {
    return this.oneAtATime(async () => {
      const others = this.accounts.filter((account) => account.name !== name);
      const removed = this.accounts.find((account) => account.name === name);
      // Runs even if the user does not exist, in case an earlier try failed halfway.
      await this.change(others);
      if (removed?.driver && !others.some(({ driver }) => driver === removed.driver))
        await dropDescription(this.home, removed.driver);
      return { removed: removed !== undefined, enforced: this.bus.admit !== undefined };
    });
  }

  private async change(accounts: readonly Account[]): Promise<void> {
    await writeDocument(pathIn(this.home), { users: accounts });
    this.accounts = accounts;
    await this.bus.admit?.(accounts);
  }
}
