import type { z } from "zod";
import type { DriverSchemas } from "../driver.ts";
import { clipped } from "../internal/abbreviate.ts";
import { schemaFault, typeName } from "../internal/parse-errors.ts";
import { formatPath, isMapping, quote } from "../json.ts";
import { type Finding, ProblemError, problem } from "../problem.ts";
import { takenPool, unpickablePool } from "./addon-rules.ts";
import { driverRules, withHostHint, withHostNames } from "./hosts.ts";
import { portRules, publishingRules } from "./port-rules.ts";
import { brokenByPartialSpec, brokenRules, type Issue } from "./rules.ts";
import { DEFAULT_DRIVER, type Spec, specJsonSchema, specSchema } from "./schema.ts";
import { explainUnknownKey, type KnownKey, knownKeys, nearest } from "./unknown-key.ts";

const MOST_FINDINGS = 50;

function wrongType(path: readonly PropertyKey[], expected: readonly string[], input: unknown): Issue {
  if (input === undefined) return { path, message: "is required" };
  const wanted = [...new Set(expected.map(typeName))].join(" or ");
  if (input === null)
    return { path, message: `is empty, and must be ${wanted}`, hint: "Give it a value, or remove the key." };
  const got = Array.isArray(input) ? "a list" : isMapping(input) ? "a mapping" : quote(input);
  return { path, message: `must be ${wanted}, not ${got}` };
}

/** The types that were expected, if the issue is only that the value has another type. */
function expectedTypes(issue: z.core.$ZodIssue): string[] | undefined {
  if (issue.code === "invalid_type") return [issue.expected];
  if (issue.code === "invalid_value") return issue.values.map(quote);
  if (issue.code !== "invalid_union") return undefined;
  const options = issue.errors.map(expectedByOption);
  return options.every((option) => option !== undefined) ? options.flat() : undefined;
}

/** The same for one option of a union. An issue inside the value means that its type fits this option. */
const expectedByOption = ([issue]: readonly z.core.$ZodIssue[]): string[] | undefined =>
  issue?.path.length === 0 ? expectedTypes(issue) : undefined;

function* explain(
  issue: z.core.$ZodIssue,
  above: readonly PropertyKey[],
  known: readonly KnownKey[],
): Generator<Issue> {
  const path = [...above, ...issue.path];
  // A message that begins with "must" is a custom one from our schema. None of zod's does.
  if (issue.code !== "custom" && issue.message.startsWith("must")) return yield { path, message: issue.message };
  const expected = expectedTypes(issue);
  if (expected) return yield wrongType(path, expected, issue.input);
  switch (issue.code) {
    case "unrecognized_keys": {
      const parent = formatPath(path).replace(/\[\d+\]/g, "[]");
      for (const key of issue.keys.slice(0, MOST_FINDINGS + 1)) {
        yield { path: [...path, key], atKey: true, ...explainUnknownKey(key, parent, known) };
      }
      return;
    }
    case "invalid_union": {
      const meant = issue.errors.find((option) => expectedByOption(option) === undefined);
      for (const inner of meant ?? []) yield* explain(inner, path, known);
      return;
    }
    case "invalid_key":
      for (const inner of issue.issues) yield { path, message: schemaFault(inner), atKey: true };
      return;
    default:
      yield { path, message: schemaFault(issue), hint: issue.code === "custom" ? issue.params?.hint : undefined };
  }
}

/** Rewords zod's issues for the file's author. The parse must have used `reportInput`. */
export function issuesIn(error: z.ZodError, schema: z.core.JSONSchema.BaseSchema): Issue[] {
  const known = [...knownKeys(schema)];
  return error.issues.slice(0, MOST_FINDINGS + 1).flatMap((issue) => [...explain(issue, [], known)]);
}

export function driverNameIn(input: unknown): unknown {
  const driver = isMapping(input) ? input.driver : undefined;
  return (isMapping(driver) ? driver.name : driver) ?? undefined;
}

export const driverFor = (input: unknown, existing?: Spec): unknown =>
  driverNameIn(input) ?? existing?.driver?.name ?? DEFAULT_DRIVER;

export interface DriverChoice {
  /** The one that `driverFor` names, if there is such a driver. */
  readonly driver: DriverSchemas | undefined;
  readonly names: readonly string[];
}

type Checked = { readonly spec: Spec; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** Finds all errors at once. Given `existing`, the stored spec, it skips the rules that depend on an omitted key. */
export function checkSpec(input: unknown, { driver, names }: DriverChoice, existing?: Spec): Checked {
  if (!driver) {
    const name = driverFor(input, existing);
    const near = nearest(typeof name === "string" ? name : "", names);
    const hint = near ? `Did you mean "${near}"?` : `The drivers are: ${names.join(", ")}.`;
    return { issues: [{ path: ["driver"], message: `there is no driver ${quote(name)}`, hint }] };
  }

  const schema = specSchema(driver);
  const named = (spec: Spec): Spec => (driver.supplies === "borrowed" ? withHostNames(spec) : spec);
  const rules = (spec: Spec): Issue[] => [
    ...(existing ? brokenByPartialSpec : brokenRules)(named(spec)),
    ...driverRules(spec, driver, !existing),
    ...unpickablePool(spec, driver),
    ...(existing ? [] : takenPool(named(spec))),
    ...publishingRules(spec, driver),
    ...portRules(named(spec), !existing),
  ];
  const parsed = schema.safeParse(input, { reportInput: true });
  if (parsed.success) {
    const { $schema: _forEditors, ...spec } = parsed.data;
    const issues = rules(spec);
    return issues.length === 0 ? { spec: named(spec) } : { issues };
  }

  const issues = issuesIn(parsed.error, specJsonSchema(driver)).map((issue) => withHostHint(issue, driver));
  // Also check the rules that span several keys, on the keys that did parse.
  const faulty = new Set(issues.map(({ path }) => path[0]));
  const sound = Object.entries(isMapping(input) ? input : {}).filter(([key]) => !faulty.has(key));
  const rest = schema.safeParse({ name: "x", ...Object.fromEntries(sound) });
  return { issues: [...issues, ...(rest.success ? rules(rest.data).filter(({ path }) => !faulty.has(path[0])) : [])] };
}

export const findingOf = ({ path, message, hint }: Issue): Finding => ({
  path: formatPath(path) || undefined,
  message,
  hint,
});

/** A key may be as long as the file, and a finding may quote it. */
const shortened = ({ path, message, hint, ...place }: Finding): Finding => ({
  ...place,
  path: path && clipped(path, 200),
  message: clipped(message, 400),
  hint: hint && clipped(hint, 400),
});

/** `source` names what was read, such as a file. */
export function invalidSpec(source: string, findings: readonly Finding[]): ProblemError {
  const count = findings.length > MOST_FINDINGS ? `over ${MOST_FINDINGS}` : String(findings.length);
  return new ProblemError({
    ...problem("invalid-spec", `${source} has ${count} ${findings.length === 1 ? "fault" : "faults"}`),
    findings: findings.slice(0, MOST_FINDINGS).map(shortened),
    refused: true,
  });
}
