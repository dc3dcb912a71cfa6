// Messages and logs quote the output of programs, in which a secret may turn up.
import { isMapping } from "../json.ts";

const REMOVED = "[removed]";
/** Matches the name of a key that holds a secret, by its ending: `token` does, and `tokenFile` or `tokenTtl` not. */
const SECRET = String.raw`[\w.-]{0,60}(?:password|passwd|passphrase|secret|token|signature|credentials?|(?:api|access|secret|private|certificate)[_-]?key|key[_-]data|\bauth)`;
const VALUE = String.raw`(?:\\"[^"\n]*\\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"',\\]+)`;

/** Replaces a value but keeps its quotes, so that JSON stays valid. */
function removed(_all: string, before: string, value: string): string {
  const [quote = ""] = value.match(/^(\\?"|')/) ?? [];
  return /^(true|false|null|[[{]|\[\]|\{\}|\[removed\].*)$/.test(value)
    ? before + value
    : `${before}${quote}${REMOVED}${quote}`;
}

const WHOLE: readonly RegExp[] = [
  // A private key in PEM, which may be truncated.
  /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s\S]{0,10000}?-----END [A-Z ]*PRIVATE KEY-----|[\w+/=\s\\]*)/g,
  // Any PEM in base64, as in a kubeconfig.
  /LS0tLS1CRUdJTi[\w+/=]*/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  // A bootstrap token.
  /(?<![\w./-])[a-z0-9]{6}\.[a-z0-9]{16}(?![\w.-])/g,
  /AGE-SECRET-KEY-[0-9A-Z]{8,}/g,
  // A URL's user and password, which may hold an `@` itself, or a token in their place.
  /(?<=:\/\/)(?:[^\s/@:"]{0,200}:[^\s/"]{1,500}|[\w.~%-]{20,500})(?=@)/g,
  /(?<=\b(?:Bearer|Basic) )[\w+/=.~-]{12,}/g,
];

const NAMED: readonly RegExp[] = [
  // A `name` and `value` pair, as in kubeadm's extraArgs or a pod's env, in YAML or JSON.
  new RegExp(
    String.raw`(\bname"?: *"?${SECRET}"?,?\s*"?value"?: *)([|>][-+]?(?:\n {8,}.*)+|"(?:[^"\\\n]|\\.)*"|.+)`,
    "gi",
  ),
  new RegExp(String.raw`((?<![\w.-])${SECRET}(?:\\?": *|=))(${VALUE})`, "gi"),
  // A line of YAML, but not a message such as "auth: is not Ready" that begins with a node's name.
  new RegExp(String.raw`((?:\n|^(?=[ -]|\S+ +\S+$))[ -]{0,200}${SECRET}: +)(\S.*)`, "gi"),
  // A field as Go prints it.
  /([{ ]\w{0,30}(?:Password|Token|Secret):)("[^"\n]*"|[^\s"}]+)/g,
  // In a sentence, only a word that has both letters and digits: "cannot get a token: timeout" must keep its cause.
  /((?:password|passphrase|token|api[_-]?key): +|(?<![\w-])--[\w-]{0,60}(?:password|token|secret) +)((?=[^\s"]*\d)(?=[^\s"]*[a-z])[^\s"',;\\]{6,})/gi,
];

export function redact(text: string): string {
  const unnamed = WHOLE.reduce((rest, pattern) => rest.replace(pattern, REMOVED), text);
  return NAMED.reduce((rest, pattern) => rest.replace(pattern, removed), unnamed);
}

/** The fields of a problem, a status, a plan or an operation that are for people to read. */
const PROSE_KEYS = new Set(["message", "hint", "problem", "problems", "notes", "advice", "findings", "unread", "why"]);

/** A copy with its messages redacted. Data that the caller asked for, such as a kubeconfig or a spec, is kept. */
export function redacted<T>(value: T): T {
  const copy = (part: unknown, key: string): unknown => {
    if (typeof part === "string") return PROSE_KEYS.has(key) ? redact(part) : part;
    if (Array.isArray(part)) return part.map((item) => copy(item, key));
    if (!isMapping(part) || key === "spec") return part;
    return Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, copy(inner, name)]));
  };
  return copy(value, "") as T;
}

const SECRET_KEY = new RegExp(`^${SECRET}$`, "i");

/** Redacts every string of a JSON text by itself, since escapes would hide where a secret ends. */
export const redactedJson = (json: string): string =>
  JSON.stringify(JSON.parse(json), (key, value: unknown) =>
    typeof value !== "string" ? value : SECRET_KEY.test(key) ? REMOVED : redact(value),
  );
