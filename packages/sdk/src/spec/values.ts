import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { addressIn, type Family, familyOf, isCidr, prefixOf } from "../cidr.ts";
import { quote } from "../json.ts";
import { millisecondsIn } from "../time.ts";

/** What is wrong with a value, and how to put it right. */
type Fault = readonly [message: string, hint?: string];

/** A zod check that carries a hint. */
export const rule =
  <T>(faultOf: (value: T) => Fault | undefined) =>
  (context: z.core.ParsePayload<T>): void => {
    const [message, hint] = faultOf(context.value) ?? [];
    if (message) context.issues.push({ code: "custom", input: context.value, message, params: { hint } });
  };

/** Text, which also accepts the numbers and booleans that YAML makes of unquoted values. */
export const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** Also accepts `false`, which removes the key. Omitting the key would keep its stored value. */
export const orNone = <Schema extends z.ZodType>(schema: Schema) => z.union([z.literal(false), schema]);

const NUMERAL = /^[-+]?\d+(\.\d+)?$/;
const toNumber = (value: string | number): number => (NUMERAL.test(String(value).trim()) ? Number(value) : Number.NaN);

/** A whole number, also in quotes. */
export const whole = (least: number, most: number): z.ZodType<number, string | number> =>
  z
    .union([z.number(), z.string()])
    .check(
      rule((value) => {
        const number = toNumber(value);
        if (Number.isInteger(number) && number >= least && number <= most) return undefined;
        return [`must be a whole number from ${least} to ${most}, not ${quote(value)}`];
      }),
    )
    .transform(toNumber);

export const portNumber = whole(1, 65_535);

const SIZE = /^(\d+(?:\.\d+)?) ?([MGT])(?:i?B|i)?$/i;

/** Every unit counts in powers of two, as in QEMU and Docker. */
export function mebibytesIn(size: string): number {
  const [, number, unit = ""] = size.match(SIZE) ?? [];
  return Math.ceil(Number(number) * 1024 ** "MGT".indexOf(unit.toUpperCase()));
}

/** A size of memory or disk, stored as it was written. */
export const size = z
  .union([z.string(), z.number()])
  .transform(String)
  .check(
    rule((value) =>
      mebibytesIn(value) > 0 ? undefined : [`must be a size such as 512MiB or 4GiB, not ${quote(value)}`],
    ),
  );

export const decimal = z.union([z.number(), z.string().regex(NUMERAL, "must be a number").transform(Number)]);

export const duration = z
  .string()
  .regex(/^(0|(\d+(\.\d+)?(ns|us|ms|s|m|h))+)$/, "must be a duration such as 30s, 5m or 8760h");

export const NEVER = "never";

/** A duration within limits, stored as it was written. `words` are accepted instead, such as "never". */
export const span = (least: string, most: string, ...words: string[]): z.ZodType<string, string | number | boolean> =>
  text.check(
    rule((value) => {
      // A unit is required here: `renewBefore: 30` is unlikely to mean seconds.
      const ms = NUMERAL.test(value) ? Number.NaN : millisecondsIn(value);
      if (words.includes(value) || (ms >= millisecondsIn(least) && ms <= millisecondsIn(most))) return undefined;
      return [
        `must be a duration from ${least} to ${most}, not ${quote(value)}`,
        `Give a number and its unit, such as 90s, 10m, 6h or 1d${words.map((word) => `, or \`${word}\``).join("")}.`,
      ];
    }),
  );

export const absolutePath = z.string().check(
  rule((path) => {
    if (!path.startsWith("/")) return [`must be an absolute path, not ${quote(path)}`];
    return /[\0\n\\]/.test(path) ? [`${quote(path)} must have no backslash, line break or NUL`] : undefined;
  }),
);

/** A path on the machine that runs the driver. In a cluster file, it may be relative to that file. */
export const localPath = absolutePath.meta({ localPath: true });

/** A driver's name is used in NATS subjects, folder names and environment variables. */
export const driverName = z
  .string("must be text")
  .regex(
    /^(?!.*--)[a-z]([-a-z0-9]{0,30}[a-z0-9])?$/,
    'must be up to 32 lower-case letters, digits and single "-", and begin with a letter',
  );

const LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";
const DNS_NAME = new RegExp(`^${LABEL}(\\.${LABEL})*$`);
/** A name whose last label is all digits is rejected, as a mistyped IP address. */
const isDnsName = (name: string): boolean => name.length <= 253 && DNS_NAME.test(name) && !/(^|\.)\d+$/.test(name);

export const LONGEST_NODE_NAME = 63;
const LONGEST_CLUSTER_NAME = LONGEST_NODE_NAME - "-server-99".length;

export function suggestName(name: string, longest: number): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const dashed = plain.replace(/[^a-z0-9]+/g, "-").replace(/^-/, "");
  return dashed.slice(0, longest).replace(/-$/, "") || "demo";
}

const EMPTY_NAME = 'must not be empty: use lower-case letters, digits and "-", such as "demo"';

export const name = (longest: number, why: string): z.ZodType<string, string | number> =>
  z
    .union([z.string(), z.number()], { error: ({ input }) => (input === null ? EMPTY_NAME : undefined) })
    .transform(String)
    .check(
      rule((value) => {
        const hint = `Try "${suggestName(value, longest)}".`;
        if (value.length > longest)
          return [`has ${value.length} characters, and the limit is ${longest}, ${why}`, hint];
        if (new RegExp(`^${LABEL}$`).test(value)) return undefined;
        return [
          `${quote(value)} is not a valid name: use lower-case letters, digits and "-", with no "-" at either end`,
          hint,
        ];
      }),
    );

export const clusterName = name(LONGEST_CLUSTER_NAME, `so that its nodes' names fit in ${LONGEST_NODE_NAME}`);
export const nodeName = name(LONGEST_NODE_NAME, "as for any host name");

export const domain = z
  .string()
  .check(rule((value) => (isDnsName(value) ? undefined : [`${quote(value)} is not a lower-case DNS name`])));

export const san = z
  .string()
  .toLowerCase()
  .check(
    rule((value) => {
      if ((isIP(value) && !value.includes("%")) || isDnsName(value.replace(/^\*\./, ""))) return undefined;
      return [
        `${quote(value)} is neither an IP address nor a DNS name`,
        "Give a bare name or address, with no scheme or port.",
      ];
    }),
  );

export const API_PORT = 6443;

export function splitHostPort(endpoint: string): { host: string; port: number } {
  const [host = "", port = String(API_PORT)] = endpoint.split(":");
  return { host, port: Number(port) };
}

export const hostPort = z
  .string()
  .toLowerCase()
  .check(
    rule((value) => {
      if (value.startsWith("[") || isIP(value) === 6)
        return [`${quote(value)} is an IPv6 address`, "Give an IPv4 address or a DNS name."];
      const { host, port } = splitHostPort(value);
      const valid = /^[^:]+(:\d+)?$/.test(value) && (isIP(host) || isDnsName(host)) && port >= 1 && port <= 65_535;
      return valid
        ? undefined
        : [`${quote(value)} is not HOST:PORT`, 'Write it as "k8s.example.com:6443", with no scheme.'];
    }),
  )
  .transform((value) => (value.includes(":") ? value : `${value}:${API_PORT}`));

type Prefixes = readonly [shortest: number, longest: number];

/** As Kubernetes and `ip` print it. */
const spelt = (range: string): string => `${ipaddr.parseCIDR(range)[0]}/${prefixOf(range)}`;

function rangeFault(range: string, [shortest, longest]: Prefixes): Fault | undefined {
  const prefix = prefixOf(range);
  if (prefix < shortest || prefix > longest) {
    return [`${range} is too ${prefix > longest ? "small" : "large"}: it must be from /${shortest} to /${longest}`];
  }
  const start = `${addressIn(range, 0)}/${prefix}`;
  return start === spelt(range) ? undefined : [`${range} has host bits set`, `Use ${start}.`];
}

export const cidr = (...prefixes: Prefixes): z.ZodString =>
  z
    .string()
    .check(
      rule((value) =>
        isCidr(value) && familyOf(value) === "ipv4"
          ? rangeFault(value, prefixes)
          : [`${quote(value)} is not an IPv4 range such as 10.244.0.0/16`],
      ),
    );

/** One range, or one of each family with a comma between them. */
export const ranges = (prefixes: Readonly<Record<Family, Prefixes>>): z.ZodType<string, string> => {
  const listed = (value: string): string[] => value.split(",").map((range) => range.trim());
  return z
    .string()
    .check(
      rule((value) => {
        const list = listed(value);
        const bad = list.find((range) => !isCidr(range));
        if (bad !== undefined) return [`${quote(bad)} is not a range such as 10.244.0.0/16 or fd00:10:244::/56`];
        if (new Set(list.map(familyOf)).size < list.length) return ["has two ranges of one family", "Keep one."];
        return list.map((range) => rangeFault(range, prefixes[familyOf(range)])).find(Boolean);
      }),
    )
    .transform((value) => listed(value).map(spelt).join());
};

const QUALIFIED = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const QUALIFIED_RULE = 'up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';

export const labelKey = z.string().check(
  rule((key) => {
    const [last = "", prefix, ...more] = key.split("/").reverse();
    if (QUALIFIED.test(last) && more.length === 0 && (prefix === undefined || isDnsName(prefix))) return undefined;
    return [`${quote(key)} is not a valid key: after an optional "dns.prefix/", use ${QUALIFIED_RULE}`];
  }),
);

export const labelValue = text.check(
  rule((value) =>
    value === "" || QUALIFIED.test(value) ? undefined : [`${quote(value)} is not a valid value: use ${QUALIFIED_RULE}`],
  ),
);

export const ipv4 = z.string().check(
  rule((value) => {
    const hint = isIP(value) ? "etcd and the API's endpoint use IPv4, whatever `network.ipFamily` is." : undefined;
    return isIP(value) === 4 ? undefined : [`${quote(value)} is not an IPv4 address`, hint];
  }),
);

export const ipv6 = z
  .string()
  .check(
    rule((value) =>
      isIP(value) === 6 && !value.includes("%") ? undefined : [`${quote(value)} is not an IPv6 address`],
    ),
  )
  .transform((value) => ipaddr.parse(value).toString());

/** It does not quote the value, which may hold a password. */
export const url = (...schemes: string[]): z.ZodString =>
  z.string().check(
    rule((value) => {
      if (value.includes("@"))
        return [
          "must not hold a user or a password, since the spec is stored",
          "Put those in a file, and list it under `files`.",
        ];
      const [, scheme = "", rest = ""] = value.match(/^(\w+):\/\/(.*?)\/?$/) ?? [];
      return schemes.includes(scheme) && hostPort.safeParse(rest).success
        ? undefined
        : [`must be a URL such as ${schemes[0]}://HOST:PORT`];
    }),
  );
