import { z } from "zod";
import { quote } from "../json.ts";
import { hostPort, localPath, rule, text, url } from "./values.ts";

export const ANY_REGISTRY = "*";
const MOST_REGISTRIES = 100;

const host = z
  .string()
  .check(
    rule((value) =>
      value === ANY_REGISTRY || (value === value.toLowerCase() && hostPort.safeParse(value).success)
        ? undefined
        : [
            `${quote(value)} is not a registry's name`,
            'Write it as images begin, such as "docker.io" or "reg.test:5000".',
          ],
    ),
  );

/** The value is never quoted, since it may hold a password. */
const mirror = z.string().check(
  rule((value) => {
    if (value.includes("@")) return ["must not hold a user or a password", "Use `username` and `passwordFile`."];
    const [, origin] = value.match(/^(\w+:\/\/[^/]+)(\/[\w.-]+)*\/?$/) ?? [];
    return url("https", "http").safeParse(origin).success ? undefined : ["must be a URL such as https://HOST:PORT"];
  }),
);

const registry = z
  .strictObject({
    host: host.describe("The name that its images begin with, such as `docker.io`, or `*` for all others."),
    mirrors: z.array(mirror).optional().describe("URLs to try in turn, before the registry itself."),
    caFile: localPath.optional().describe("A CA to trust for it and its mirrors, on the daemon's machine."),
    insecure: z.boolean().optional().describe("Skip TLS verification for it and its mirrors."),
    username: text.optional().describe("The user that pulls."),
    passwordFile: localPath.optional().describe("A file with that user's password or token, on the daemon's machine."),
  })
  .check(
    rule(({ host, username, passwordFile }) => {
      if ((username === undefined) !== (passwordFile === undefined))
        return ["needs both `username` and `passwordFile`, or neither"];
      return host === ANY_REGISTRY && username ? ["cannot give one password to every registry"] : undefined;
    }),
  );

export const registries = z
  .array(registry)
  .max(MOST_REGISTRIES, `must list at most ${MOST_REGISTRIES}`)
  .check(
    rule((all) => {
      const twice = all.find(({ host }, index) => all.findIndex((other) => other.host === host) < index);
      return twice && [`lists ${quote(twice.host)} twice`, "Merge the two entries."];
    }),
  );

export type Registry = z.output<typeof registry>;
