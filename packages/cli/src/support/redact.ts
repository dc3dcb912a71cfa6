// No file that holds a secret is collected. This is for the secrets that turn up in others all the same.
const GONE = "[removed]";
/** A name that ends so holds a secret. One that ends in `file`, `path` or `ttl` does not. */
const SECRET = String.raw`[\w.-]{0,60}(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|secret|private|certificate)[_-]?key|key[_-]data|\bauth)`;
const VALUE = String.raw`(?:\\"[^"\n]*\\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"',\\]+)`;

/** The quotes stay, and so JSON stays JSON. */
function removed(_all: string, before: string, value: string): string {
  const [quote = ""] = value.match(/^(\\?"|')/) ?? [];
  return /^(true|false|null|[[{]|\[\]|\{\}|\[removed\].*)$/.test(value)
    ? before + value
    : `${before}${quote}${GONE}${quote}`;
}

const WHOLE: readonly RegExp[] = [
  // Its end may have been cut off.
  /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s\S]{0,10000}?-----END [A-Z ]*PRIVATE KEY-----|[\w+/=\s\\]*)/g,
  // Any PEM in base64, as in a kubeconfig.
  /LS0tLS1CRUdJTi[\w+/=]*/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  // A bootstrap token.
  /(?<![\w./-])[a-z0-9]{6}\.[a-z0-9]{16}(?![\w.-])/g,
  /AGE-SECRET-KEY-[0-9A-Z]+/g,
  /(?<=:\/\/)[^\s/@:"]{0,200}:[^\s/@"]{1,500}(?=@)/g,
  /(?<=\b(?:Bearer|Basic) )[\w+/=.~-]{12,}/g,
];

const NAMED: readonly RegExp[] = [
  // A flag or a variable of kubeadm's or a pod's, in YAML or JSON.
  new RegExp(
    String.raw`(\bname"?: *"?${SECRET}"?,?\s*"?value"?: *)([|>][-+]?(?:\n {8,}.*)+|"(?:[^"\\\n]|\\.)*"|.+)`,
    "gi",
  ),
  new RegExp(String.raw`((?<![\w.-])${SECRET}(?:\\?": *|=))(${VALUE})`, "gi"),
  new RegExp(String.raw`(^[ -]*${SECRET}: +)(\S.*)`, "gim"),
];

export function redact(text: string): string {
  const unnamed = WHOLE.reduce((rest, pattern) => rest.replace(pattern, GONE), text);
  return NAMED.reduce((rest, pattern) => rest.replace(pattern, removed), unnamed);
}
