// A spec being built from kind or k3d settings. It tracks each value's origin, and what could not be translated.
import { isDeepStrictEqual } from "node:util";
import { formatPath, type Issue, isMapping, LOOPBACK, MOST_AGENTS, ProblemError, refusal } from "@quorate/sdk/internal";

export type Path = readonly PropertyKey[];
export type Mapping = Record<string, unknown>;

export const ROLES = ["servers", "agents"] as const;
export type NodePath = readonly [role: (typeof ROLES)[number], index: number];

/** The flags that take the place of a file's keys before anything is derived from those, as in k3d. */
export type Overrides = Readonly<Partial<Record<"name" | "servers" | "agents" | "image", string>>>;

/** Thrown inside `Translation.attempt`, which records it and continues. */
export const untranslatable = (message: string, hint?: string): ProblemError => refusal("invalid-spec", message, hint);

/** `KEY=VALUE`, or a key alone. */
export function splitPair(text: string): [key: string, value: string] {
  const [key = "", ...value] = text.trim().split("=");
  return [key, value.join("=")];
}

export class Translation {
  /** Warnings about settings that Quorate handles differently. */
  readonly notes: Issue[] = [];
  readonly faults: Issue[] = [];
  /** The file asks that kubectl's current context stay as it is. */
  keepsContext = false;
  private readonly origins = new Map<string, Path>();

  constructor(readonly spec: Mapping) {}

  get(path: Path): unknown {
    const step = (value: unknown, key: PropertyKey): unknown =>
      typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
    return path.reduce(step, this.spec);
  }

  /** `undefined` sets nothing. A count becomes a list once one of its nodes gets a setting. */
  set(path: Path, value: unknown, from: Path): void {
    if (value === undefined) return;
    const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
    const role = ROLES.find((each) => each === path[0]);
    if (role && path.length > 1 && !Array.isArray(this.spec[role]))
      this.spec[role] = Array.from({ length: this.count(role) }, () => ({}));
    const parent = this.get(above);
    if (typeof parent !== "object" || parent === null) this.set(above, {}, from);
    // Unlike an assignment, this takes `__proto__` for a key like any other.
    Object.defineProperty(this.get(above), key, { value, enumerable: true, writable: true, configurable: true });
    this.origins.set(formatPath(path), from);
  }

  add(path: Path, item: unknown, from: Path): void {
    if (!Array.isArray(this.get(path))) this.set(path, [], from);
    this.set([...path, (this.get(path) as unknown[]).length], item, from);
  }

  addOnce(path: Path, item: unknown, from: Path): void {
    if (![this.get(path)].flat().some((each) => isDeepStrictEqual(each, item))) this.add(path, item, from);
  }

  /** As a JSON merge patch does. */
  merge(path: Path, patch: Mapping, from: Path): void {
    for (const [key, value] of Object.entries(patch)) {
      if (value === null) Reflect.deleteProperty((this.get(path) ?? {}) as object, key);
      else if (isMapping(value)) this.merge([...path, key], value, from);
      else this.set([...path, key], value, from);
    }
  }

  count(role: NodePath[0]): number {
    const nodes = this.spec[role] ?? (role === "servers" ? 1 : 0);
    // An invalid count is clamped here, and reported later by the schema.
    return Array.isArray(nodes) ? nodes.length : Math.min(MOST_AGENTS, Math.max(0, Math.trunc(Number(nodes)) || 0));
  }

  nodes(role: NodePath[0]): NodePath[] {
    return Array.from({ length: this.count(role) }, (_, index) => [role, index]);
  }

  /** The node's name, in the form that `ports[].on` takes. */
  nameOf(node: NodePath): string {
    return String(this.get([...node, "name"]) ?? `${node[0].slice(0, -1)}-${node[1] + 1}`);
  }

  note(path: Path, message: string, hint?: string): void {
    this.notes.push({ path, message, hint });
  }

  refuse(path: Path, message: string, hint?: string): void {
    this.faults.push({ path, message, hint });
  }

  /** Records an `untranslatable` error and continues, so that all are reported at once. */
  attempt(from: Path, work: (from: Path) => void): void {
    try {
      work(from);
    } catch (error) {
      this.report(from, error);
    }
  }

  /** Attempts each item of the list at `from`. */
  each<Item>(items: readonly Item[] | undefined, from: Path, work: (item: Item, at: Path) => void): void {
    for (const [index, item] of (items ?? []).entries()) this.attempt([...from, index], (at) => work(item, at));
  }

  /** Records a thrown refusal as an error of the field `from`. */
  report(from: Path, error: unknown): void {
    if (!(error instanceof ProblemError)) throw error;
    this.refuse(from, error.problem.message, error.problem.hint);
  }

  /** The field that this value, or else its nearest parent, was translated from. */
  originOf(path: Path): Path | undefined {
    return this.origins.get(formatPath(path)) ?? (path.length > 1 ? this.originOf(path.slice(0, -1)) : undefined);
  }

  noteApiAddress(address: string | undefined, from: Path): void {
    if (address && address !== LOOPBACK && address !== "localhost")
      this.note(
        from,
        `the API is published on ${LOOPBACK} only`,
        "To reach it from other machines, add {port: 6443, target: 6443, on: servers} to `ports`, and the host name that they use to `api.sans`.",
      );
  }

  /** kind and k3d accept an even number of servers, so this allows it with a warning. */
  allowEven(from: Path): void {
    const servers = this.count("servers");
    if (servers === 0 || servers % 2 === 1) return;
    this.set(["allowEven"], true, from);
    this.note(from, `${servers} servers survive no more failures than ${servers - 1}`);
  }
}
