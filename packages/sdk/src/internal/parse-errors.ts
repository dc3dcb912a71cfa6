// Rewords the errors of zod and the YAML parser. Their own messages are for programmers, and may quote a secret.
import type { YAMLError } from "yaml";
import type { z } from "zod";
import { clipped } from "./abbreviate.ts";

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: "a mapping",
  record: "a mapping",
  array: "a list",
  tuple: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

export const typeName = (type: string): string => TYPE_NAMES[type] ?? type;

function beyondLimit(issue: z.core.$ZodIssueTooBig | z.core.$ZodIssueTooSmall): string {
  const [limit, within, past] =
    issue.code === "too_big" ? [issue.maximum, "at most", "under"] : [issue.minimum, "at least", "over"];
  if (issue.origin !== "string" && issue.origin !== "array")
    return `must be ${issue.inclusive === false ? past : within} ${limit}`;
  if (issue.code === "too_small" && limit === 1) return "must not be empty";
  return issue.origin === "array" ? `must list ${within} ${limit}` : `must have ${within} ${limit} characters`;
}

const ZODS_OWN = /^(Invalid |Too (big|small)|Unrecognized key)/;

/** What is wrong with a value, worded to follow its path. A custom message from the schema is kept. */
export function schemaFault(issue: z.core.$ZodIssue): string {
  if (!ZODS_OWN.test(issue.message)) return issue.message;
  switch (issue.code) {
    case "invalid_type":
      return issue.message.endsWith("undefined") ? "is required" : `must be ${typeName(issue.expected)}`;
    case "invalid_value":
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(" or ")}`;
    case "too_big":
    case "too_small":
      return beyondLimit(issue);
    case "not_multiple_of":
      return `must be a multiple of ${issue.divisor}`;
    case "invalid_format":
      if (issue.format === "datetime") return "must be a time such as 2026-01-31T12:00:00Z";
      if (issue.format === "url") return "must be a URL such as https://HOST/PATH";
      return issue.format === "regex" ? `must match ${issue.pattern}` : `is not a valid ${issue.format}`;
    case "unrecognized_keys":
      return `unknown key ${issue.keys.map((key) => JSON.stringify(clipped(key, 60))).join(", ")}`;
    case "invalid_key":
      return `this key ${issue.issues.map(schemaFault).join(", and ")}`;
    case "invalid_union":
      return (
        [...new Set(issue.errors.flatMap((option) => option.slice(0, 1).map(schemaFault)))].join(", or ") ||
        "is not valid"
      );
    default:
      return issue.message === "Invalid input" ? "is not valid" : issue.message;
  }
}

const USE_QUOTES = "If it is text, put quotes around it.";
const ALIGN = "Indent the keys of one mapping, and the items of one list, alike.";

/** Matched against the parser's error code and message. The first match wins. */
const YAML_FAULTS: readonly (readonly [RegExp, message: string, hint?: string])[] = [
  [/Missing closing .quote/, "a quote that opens before here is never closed"],
  [/ end with a [\]}]/, "a [ or { that opens before here is never closed", "Close it, and indent what it holds."],
  [/Missing ,/, "a comma is missing, or a colon"],
  [/Missing space after :/, "a colon needs a space after it"],
  [/Comments must be/, "a comment needs a space before its #"],
  [/^TAB_AS_INDENT/, "a tab is used for indentation, which YAML forbids", "Indent with spaces."],
  [/^BAD_INDENT|without - indicator/, "this line does not line up with those before it", ALIGN],
  [
    /^BLOCK_AS_IMPLICIT_KEY/,
    "a key follows another key's value",
    'Check the indentation of this line and the next. Put quotes around text that holds ": ".',
  ],
  [
    /^MULTILINE_IMPLICIT_KEY|need to be followed by map values/,
    "this line is not `key: value`",
    "Check for a colon with a space after it, and the indentation.",
  ],
  [/^BLOCK_IN_FLOW/, "inside [ ] or { }, items are separated by commas, and have no -"],
  [/^BAD_DQ_ESCAPE/, "in double quotes, a backslash begins an escape", "Use single quotes, or write it twice."],
  [/^BAD_SCALAR_START/, "a value cannot begin with this character", USE_QUOTES],
  [
    /ALIAS|ANCHOR|TAG|PROP/,
    "YAML takes a word that begins with &, * or ! for an anchor, an alias or a tag",
    USE_QUOTES,
  ],
  [/^DUPLICATE_KEY/, "this key is given twice", "Keep one."],
  [/^KEY_OVER_1024_CHARS/, "a key has over 1024 characters"],
  [/^MULTIPLE_DOCS/, "a second document begins here"],
  [/^RESOURCE_EXHAUSTION/, "this nests too deeply"],
];

export function yamlFault({ code, message }: Pick<YAMLError, "code" | "message">): { message: string; hint?: string } {
  const found = YAML_FAULTS.find(([pattern]) => pattern.test(`${code} ${message.split("\n")[0]}`));
  return found
    ? { message: found[1], hint: found[2] }
    : { message: "this is not valid YAML", hint: "Check the indentation, quotes and brackets up to here." };
}

/** The message for YAML that parses, but whose aliases cannot be resolved. */
export const BAD_ALIAS = "an alias or a << names no anchor that it can use. Put quotes around text that begins with *";

type Placed = { readonly offset: number; readonly message: string; readonly hint: string };

export function codeFence(source: string): Placed[] {
  const offset = source.search(/^```/m);
  return offset === -1 ? [] : [{ offset, message: "a Markdown code fence is not YAML", hint: "Remove the ``` lines." }];
}

/** Finds Unicode spaces in indentation, as in text pasted from a web page. YAML reads them as part of the key. */
export function strangeSpace(source: string): Placed[] {
  const found = source.match(/^([ -]*|[ -]*[\w./-]+:)[\u00A0\u2000-\u200B\u202F\u3000]/m);
  if (!found) return [];
  const offset = (found.index ?? 0) + found[0].length - 1;
  const code = source.charCodeAt(offset).toString(16).toUpperCase().padStart(4, "0");
  const message = `U+${code} looks like a space, but YAML does not take it for one`;
  return [{ offset, message, hint: "Use plain spaces." }];
}
