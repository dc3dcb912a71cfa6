// `${NAME}` and `${NAME:-default}`. Values go in after parsing, so that they stay text and cannot add keys.
const REFERENCE = /\$\$\{|\$\{([^}\n]{0,1000})(\}?)/g;
/** k3d also fills in `$NAME`. */
const WITH_BARE = new RegExp(`${REFERENCE.source}|\\$([A-Za-z_]\\w{0,1000})`, "g");
const FORM = /^([A-Za-z_]\w*)(?::-(.*))?$/;

/** A mask: a Unicode noncharacter, two private-use characters that number the reference, and padding. */
const MASK = /\uFDD0([\uE000-\uEFFF]{2})\uFDD1*/g;
const digit = (value: number): string => String.fromCharCode(0xe000 + (value % 0x1000));

type Replacement = { readonly text: string } | { readonly message: string; readonly hint: string };

function replacementOf(reference: string, inner: string, closed: boolean, env: NodeJS.ProcessEnv): Replacement {
  if (reference === "$${") return { text: "${" };
  const [, name, fallback] = (closed && inner.match(FORM)) || [];
  if (!name)
    return {
      message: `${reference.slice(0, 60)} is not a variable`,
      hint: "Write ${NAME} or ${NAME:-default}, or $${ for a plain ${.",
    };
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  const text = fallback === undefined ? value : value || fallback;
  return text === undefined
    ? { message: `the variable ${name} is not set`, hint: `Set it, or write \${${name}:-default}.` }
    : { text };
}

export class Variables {
  /** The source with each reference masked by text of the same length, since its `}` would end a YAML flow mapping. */
  readonly masked: string;
  private readonly replacements = new Map<string, Replacement>();

  constructor(source: string, env: NodeJS.ProcessEnv, bare: boolean) {
    this.masked = source.replace(bare ? WITH_BARE : REFERENCE, (reference: string, inner = "", brace = "", name) => {
      const [text, closed] = bare && name ? [name, true] : [inner, brace !== ""];
      const id = digit(this.replacements.size >> 12) + digit(this.replacements.size);
      this.replacements.set(id, replacementOf(reference, text, closed, env));
      return `\uFDD0${id}`.padEnd(reference.length, "\uFDD1");
    });
  }

  /** Fills in a parsed scalar, and reports each reference that cannot be. */
  fill(text: string, report: (message: string, hint: string) => void): string {
    return text.replace(MASK, (mask, id: string) => {
      const replacement = this.replacements.get(id) ?? { text: mask };
      if ("text" in replacement) return replacement.text;
      report(replacement.message, replacement.hint);
      return "";
    });
  }
}

/** Escapes `${`, so that a cluster file does not expand it. */
export const escapeVariables = (text: string): string => text.replaceAll("${", () => "$${");
