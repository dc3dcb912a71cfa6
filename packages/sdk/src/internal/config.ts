// QUORATE_HOME/config.yaml, which the daemon and the CLI both read.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import type { Document } from "yaml";
import { z } from "zod";
import { isLoopback } from "../bus/address.ts";
import { driverDefaultsSchema } from "../bus/fields.ts";
import { describeIssues } from "../bus/wire.ts";
import { failure, fileFault, ifAbsent } from "../problem.ts";
import { absolutePath, decimal, driverName, whole } from "../spec/values.ts";
import { homeFiles } from "./home.ts";
import { mirrorUrl } from "./http.ts";
import { codeFence, strangeSpace, yamlFault } from "./parse-errors.ts";
import { decodeText } from "./text.ts";

export const BUILT_IN_DRIVERS: readonly string[] = ["docker", "ssh", "vm"];

const listen = z
  .string("must be HOST:PORT, with a name or an IPv4 address, such as 0.0.0.0:4222")
  .regex(/^[\w.-]+:\d{1,5}$/, { abort: true })
  .transform((text) => ({ host: text.split(":")[0] ?? "", port: text.split(":")[1] ?? "" }))
  .pipe(z.object({ host: z.string(), port: z.string().transform(Number).pipe(z.number().min(1).max(65_535)) }));

const existingCluster = z.strictObject({
  url: z.union([
    z.string(),
    z
      .array(z.string())
      .min(1)
      .transform((urls) => urls.join()),
  ]),
  user: z.string().optional(),
  password: z.string("must be text, so put it in quotes").optional(),
  credsFile: absolutePath.optional(),
  caFile: absolutePath.optional(),
  certFile: absolutePath.optional(),
  keyFile: absolutePath.optional(),
  replicas: whole(1, 5).optional(),
});

const nats = z
  .strictObject({
    server: z.string(),
    mirror: mirrorUrl,
    listen,
    tls: z.strictObject({
      certFile: absolutePath,
      keyFile: absolutePath,
      caFile: absolutePath.optional(),
      host: z.string().optional(),
    }),
    join: existingCluster,
  })
  .partial()
  .refine(({ listen, tls }) => !listen || isLoopback(listen.host) || tls, {
    path: ["listen"],
    message: "listening beyond loopback needs `nats.tls`, with `certFile` and `keyFile`",
  })
  .refine(({ join, listen, tls }) => !(join && (listen || tls)), {
    path: ["join"],
    message: "cannot be given with `listen` or `tls`, which are for the daemon's own server",
  });

const configSchema = z.strictObject({
  version: z.literal([1, "1"], "this Quorate reads version 1").optional(),
  nats: nats.nullish(),
  events: z
    .strictObject({
      days: decimal.pipe(z.number().positive().max(36_500)),
      megabytes: decimal.pipe(
        z
          .number()
          .min(0.01)
          .max(2 ** 20),
      ),
    })
    .partial()
    .nullish(),
  metrics: z.strictObject({ listen }).nullish(),
  bundles: z.strictObject({ mirror: mirrorUrl, registryMirror: mirrorUrl }).partial().nullish(),
  helm: z.strictObject({ path: absolutePath, mirror: mirrorUrl }).partial().nullish(),
  drivers: z
    .record(driverName, z.string().min(1))
    .refine(
      (drivers) => BUILT_IN_DRIVERS.every((name) => !Object.hasOwn(drivers, name)),
      "cannot replace a built-in driver",
    )
    .nullish(),
  defaults: driverDefaultsSchema.nullish(),
});

export type Config = z.output<typeof configSchema>;

/** Also returns the YAML document, so that a command can edit the file and keep the user's comments. */
export async function readConfigDocument(home: string): Promise<{ config: Config; document: Document }> {
  const path = homeFiles(home).config;
  const invalid = (cause: string, hint = "Correct the file."): Error =>
    failure("bad-config", `${path}: ${cause}`, hint);
  const bytes = await readFile(path)
    .catch(ifAbsent)
    .catch((error: unknown) => Promise.reject(invalid(fileFault(error))));
  const source = bytes ? decodeText(bytes, path) : "";
  const document = (await import("yaml")).parseDocument(source);
  const [syntax] = document.errors;
  const [pasted] = [...strangeSpace(source), ...(syntax ? codeFence(source) : [])];
  if (pasted)
    throw invalid(`line ${source.slice(0, pasted.offset).split("\n").length}: ${pasted.message}`, pasted.hint);
  if (syntax) {
    const { message, hint } = yamlFault(syntax);
    throw invalid(`line ${syntax.linePos?.[0].line}: ${message}`, hint);
  }
  let value: unknown;
  try {
    value = document.toJS();
  } catch {
    // The error quotes the text, which may be a password.
    throw invalid('a value that begins with "*" must be in quotes, unless it names an anchor');
  }
  const { data: config, error } = configSchema.safeParse(value ?? {});
  if (!config) throw invalid(describeIssues(error.issues));
  return { config, document };
}

export const readConfig = async (home: string): Promise<Config> => (await readConfigDocument(home)).config;

/** Resolves a driver's path against `folder`, or finds its package in node_modules above `folder` or Quorate. */
export function locateDriver(source: string, folder: string): string {
  if (isAbsolute(source)) return source;
  if (source.startsWith(".")) return join(folder, source);
  const places = [join(folder, "package.json"), import.meta.url].flatMap(
    (from) => createRequire(from).resolve.paths(source) ?? [],
  );
  const found = places.map((place) => join(place, source)).find((path) => existsSync(join(path, "package.json")));
  if (found) return found;
  throw failure(
    "bad-driver",
    `No package named ${source} is installed`,
    `Install it with \`npm install --global ${source}\`, or give a path.`,
  );
}
