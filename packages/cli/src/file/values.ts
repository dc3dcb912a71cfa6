// Converts YAML's syntax tree to plain values, in time linear in the file's size, even with aliases.
import { isAlias, isMap, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from "yaml";
import type { Variables } from "./variables.ts";

const MOST_VALUES = 200_000;
const DEEPEST = 50;
export const TOO_DEEP = `nests deeper than the limit of ${DEEPEST} levels`;

export interface Fault {
  readonly offset: number;
  readonly message: string;
  readonly hint?: string;
  /** The error does not prevent validation. */
  readonly harmless?: boolean;
}

export const offsetOf = (node: unknown): number => (node as Node | null)?.range?.[0] ?? 0;

export class ValueReader {
  readonly faults: Fault[] = [];
  /** Each key's text, once variables are filled in. */
  readonly keys = new Map<unknown, string>();
  private readonly anchors = new Map<string, { value: unknown; count: number }>();
  /** Values read so far. An alias counts in full at each use, which stops a "billion laughs" file. */
  private count = 0;

  constructor(
    private readonly variables: Variables,
    private readonly lineOf: (offset: number) => number,
  ) {}

  read(node: unknown, depth = 0): unknown {
    if (this.count > MOST_VALUES) return null;
    const before = this.count;
    if (isAlias(node)) {
      const anchored = this.anchors.get(node.source);
      if (!anchored)
        this.fault(
          node,
          `*${node.source} names no anchor that ends before it`,
          "Put quotes around text that begins with *.",
        );
      this.add(node, anchored?.count ?? 1);
      return anchored?.value;
    }
    this.add(node, 1);
    if (depth > DEEPEST) return this.fault(node, TOO_DEEP);
    const value = isMap(node)
      ? this.mapping(node, depth)
      : isSeq(node)
        ? node.items.map((item) => this.read(item, depth + 1))
        : isScalar(node)
          ? this.scalar(node)
          : null;
    const { anchor } = (node ?? {}) as { anchor?: string };
    if (anchor) this.anchors.set(anchor, { value, count: this.count - before });
    return value;
  }

  private scalar(node: Scalar): unknown {
    const { value, source = "" } = node;
    // 1.30 and 0644 must stay as they were written.
    if (typeof value === "number") return String(value) === source ? value : source;
    if (typeof value !== "string") return value;
    const text = this.variables.fill(value, (message, hint) => this.fault(node, message, hint));
    this.add(node, text.length >> 6);
    return text !== value && node.type === "PLAIN" && /^(true|false)$/.test(text) ? text === "true" : text;
  }

  private mapping(node: YAMLMap, depth: number): unknown {
    const entries = new Map<string, unknown>();
    const offsets = new Map<string, number>();
    for (const { key, value } of node.items) {
      const written = this.read(key, depth + 1);
      const content = this.read(value, depth + 1);
      if (this.count > MOST_VALUES) break;
      if (typeof written === "object" && written !== null)
        this.fault(key, "a key must be text", "Put quotes around text that begins with { or [.");
      const name = typeof written === "object" ? "" : String(written);
      const first = offsets.get(name);
      this.keys.set(key, name);
      if (first !== undefined) {
        this.faults.push({
          offset: offsetOf(key),
          message: `the key "${name}" is given twice, first on line ${this.lineOf(first)}`,
          hint: "Keep one.",
          harmless: true,
        });
      } else if (name === "<<" && [content].flat().every((base) => typeof base === "object" && base !== null)) {
        for (const [inherited, inheritedValue] of [content].flat().flatMap((base) => Object.entries(base as object)))
          if (!entries.has(inherited)) entries.set(inherited, inheritedValue);
      } else {
        entries.set(name, content);
        offsets.set(name, offsetOf(key));
      }
    }
    return Object.fromEntries(entries);
  }

  private add(node: unknown, count: number): void {
    const over = this.count > MOST_VALUES;
    this.count += count;
    if (!over && this.count > MOST_VALUES)
      this.fault(node, `with its aliases expanded, the file passes the limit of ${MOST_VALUES} values`);
  }

  private fault(node: unknown, message: string, hint?: string): undefined {
    this.faults.push({ offset: offsetOf(node), message, hint });
  }
}
