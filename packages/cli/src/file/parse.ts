import { codeFence, type Finding, invalidSpec, refusal, strangeSpace, yamlFault } from "@quorate/sdk/internal";
import { isMap, isScalar, isSeq, LineCounter, parseAllDocuments, type YAMLError } from "yaml";
import { type Fault, offsetOf, TOO_DEEP, ValueReader } from "./values.ts";
import { Variables } from "./variables.ts";

type Place = Pick<Finding, "file" | "line" | "column" | "path">;

export interface ParsedFile {
  readonly value: unknown;
  /** Errors that do not prevent validation, so that they can be reported together with its own. */
  readonly findings: readonly Finding[];
  /** For a kind or k3d file: the settings that Quorate handles differently. */
  readonly notes?: readonly Finding[];
  /** For a k3d file: it asks not to switch kubectl's current context. */
  readonly keepsContext?: boolean;
  /** For a k3d file: its `addons` are those that k3d would install, which the file itself does not name. */
  readonly impliesAddons?: boolean;
  /** The position of the path in the file, or of its nearest parent that is there. */
  placeOf(path: readonly PropertyKey[], atKey?: boolean): Place;
}

const IS_K3D_FILE = /^[^#\n]{0,200}apiVersion"?: *["']?k3d\.io\//m;

/** Reports only the first error, since the rest mostly follow from it. Tabs get a message of their own. */
function syntaxFaults(source: string, errors: readonly YAMLError[]): Fault[] {
  const fence = codeFence(source);
  if (fence.length > 0) return fence;
  const tab = source.match(/^ *\t[ \t]*[^\s#]/m);
  if (tab) {
    const offset = (tab.index ?? 0) + tab[0].indexOf("\t");
    return [{ offset, message: "a tab is used for indentation, which YAML forbids", hint: "Indent with spaces." }];
  }
  return errors.slice(0, 1).map((error) => ({
    offset: error.pos[0],
    ...(error.code === "RESOURCE_EXHAUSTION" ? { message: TOO_DEEP } : yamlFault(error)),
  }));
}

export function parseClusterFile(file: string, source: string, env: NodeJS.ProcessEnv): ParsedFile {
  const variables = new Variables(source, env, IS_K3D_FILE.test(source));
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => ({
    file,
    line: lineCounter.linePos(offset).line,
    column: lineCounter.linePos(offset).col,
  });
  const located = (faults: readonly Fault[]): Finding[] =>
    faults.slice(0, 100).map(({ offset, message, hint }) => ({ ...placeAt(offset), message, hint }));
  const invalidAt = (node: unknown, message: string, hint?: string): Error =>
    invalidSpec(file, located([{ offset: offsetOf(node), message, hint }]));

  // The parser's own check for repeated keys takes quadratic time.
  const documents = parseAllDocuments(variables.masked, {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
    schema: "core",
    merge: false,
  });
  const errors = documents.flatMap((document) => document.errors);
  const spaces = strangeSpace(source);
  if (spaces.length > 0) throw invalidSpec(file, located(spaces));
  if (errors.length > 0) throw invalidSpec(file, located(syntaxFaults(source, errors)));

  const [root, second] = documents
    .map(({ contents }) => contents)
    .filter((node) => node && !(isScalar(node) && node.value === null));
  if (!root) throw refusal("invalid-spec", `${file} is empty`, "`quorate init` prints a file to start from.");
  if (source.startsWith("//", offsetOf(root))) throw invalidAt(root, "a comment begins with #, not //");
  if (second) throw invalidAt(second, "a second document begins here", "A file describes one cluster.");

  const reader = new ValueReader(variables, (offset) => lineCounter.linePos(offset).line);
  const value = reader.read(root);
  if (reader.faults.some(({ harmless }) => !harmless)) throw invalidSpec(file, located(reader.faults));

  const placeOf = (path: readonly PropertyKey[], atKey = false): Place => {
    let node: unknown = root;
    let offset = offsetOf(root);
    for (const [index, part] of path.entries()) {
      const pair = isMap(node) ? node.items.find(({ key }) => reader.keys.get(key) === String(part)) : undefined;
      node = isSeq(node) ? node.items[Number(part)] : pair?.value;
      if (!pair && !node) break;
      const onValue = !pair || (isScalar(node) && node.value !== null && !(atKey && index === path.length - 1));
      offset = offsetOf(onValue ? node : pair.key);
    }
    return placeAt(offset);
  };
  return { value, findings: located(reader.faults), placeOf };
}
