// What became of each test, over one run or several.
import { z } from "zod";

/** Tests that cannot run in the lab, by a part of their name. Each would wait five minutes for its pod. */
export const BEYOND_THE_LAB: ReadonlyMap<string, string> = new Map([
  [
    "ImageVolume should succeed with pod and pull policy of Always",
    "It pulls the kitten image from registry.k8s.io, and expects Alpine Linux in it",
  ],
]);

const result = z.object({
  state: z.enum(["passed", "failed", "no image", "not run"]),
  cause: z.string().optional(),
  /** Why it failed in the runs that were resumed. */
  earlier: z.array(z.string()).default([]),
});
export type Result = z.infer<typeof result>;

export const resultsSchema = z.record(z.string(), result);
export type Results = Readonly<Record<string, Result>>;

/** What ginkgo writes to `--json-report`. */
const reportSchema = z.array(
  z.object({
    SpecReports: z
      .array(
        z.object({
          ContainerHierarchyTexts: z.array(z.string()).nullable(),
          LeafNodeType: z.string(),
          LeafNodeText: z.string(),
          State: z.string(),
          Failure: z.object({ Message: z.string() }).optional(),
        }),
      )
      .nullable(),
  }),
);

export interface Verdict {
  readonly name: string;
  readonly state: "passed" | "failed";
  readonly cause?: string;
}

/** Leaves out the tests that did not start, and those that were cut off with the run. */
export function verdictsIn(report: unknown): Verdict[] {
  const specs = reportSchema.parse(report).flatMap(({ SpecReports }) => SpecReports ?? []);
  return specs.flatMap<Verdict>(({ ContainerHierarchyTexts, LeafNodeType, LeafNodeText, State, Failure }) => {
    const name = [...(ContainerHierarchyTexts ?? []), LeafNodeText].filter(Boolean).join(" ");
    if (LeafNodeType !== "It") return [];
    if (State === "passed") return { name, state: "passed" };
    if (!Failure || State === "interrupted" || /^A (suite|grace period) timeout/.test(Failure.Message)) return [];
    return { name, state: "failed", cause: Failure.Message.replace(/\s+/g, " ").trim().slice(0, 400) };
  });
}

export interface Choice {
  readonly focus: RegExp;
  readonly resume: boolean;
  readonly impossible: ReadonlyMap<string, string>;
}

/** The tests to run, and the results before they do: a test that is due has lost its last one. */
export function choose(names: readonly string[], stored: Results, { focus, resume, impossible }: Choice) {
  const due: string[] = [];
  const results: Record<string, Result> = {};
  for (const name of names) {
    const last = stored[name] ?? { state: "not run", earlier: [] };
    const cause = [...impossible].find(([part]) => name.includes(part))?.[1];
    if (cause) results[name] = { state: "no image", cause, earlier: [] };
    else if (!focus.test(name) || (resume && last.state === "passed")) results[name] = last;
    else {
      due.push(name);
      const failures = last.state === "failed" ? [...last.earlier, last.cause ?? ""] : last.earlier;
      results[name] = { state: "not run", earlier: resume ? failures : [] };
    }
  }
  return { due, results };
}

export function record(results: Results, verdicts: readonly Verdict[]): Results {
  const entries = verdicts.map(({ name, ...verdict }) => [name, { ...verdict, earlier: results[name]?.earlier ?? [] }]);
  return { ...results, ...Object.fromEntries(entries) };
}

export function summarize(results: Results): string {
  const all = Object.entries(results);
  const having = (state: Result["state"]) => all.filter(([, each]) => each.state === state);
  const section = (title: string, rows: (readonly [string, Result])[], causes: (each: Result) => unknown[]) =>
    rows.length === 0
      ? []
      : [
          `${title}:`,
          ...rows.flatMap(([name, each]) => [`  ${name}`, ...causes(each).map((cause) => `    ${cause}`)]),
          "",
        ];
  return [
    ...section("Failed", having("failed"), ({ cause }) => [cause]),
    ...section(
      "Failed before the run was resumed",
      all.filter(([, { earlier }]) => earlier.length > 0),
      ({ earlier }) => earlier,
    ),
    ...section("No image", having("no image"), ({ cause }) => [cause]),
    `Of ${all.length} tests, ${having("passed").length} passed, ${having("failed").length} failed, ` +
      `${having("no image").length} cannot run for want of an image, and ${having("not run").length} have not run.`,
  ].join("\n");
}
