// Each check can fail: with one of the product's safeguards taken away, some seed trips it.

import { afterEach, expect, test, vi } from "vitest";
import { removeNode } from "../../packages/core/src/clients/kube/nodes.ts";
import { rewriteSecrets } from "../../packages/core/src/clients/kube/secrets.ts";
import { whyNotRemove } from "../../packages/core/src/cluster/quorum.ts";
import { withdrawn } from "../../packages/core/src/cluster/withdrawal.ts";
import { planOf } from "../../packages/core/src/engine/plan.ts";
import { configFiles } from "../../packages/core/src/kubeadm/config.ts";
import { finish } from "../../packages/core/src/kubeadm/node.ts";
import { previewRepair } from "../../packages/core/src/operations/repair/preview.ts";
import { runGraph } from "../../packages/core/src/scheduler/scheduler.ts";
import { sourcesFor } from "../../packages/core/src/session/last-applied.ts";
import { readContent, sourcesOf } from "../../packages/core/src/session/sources.ts";
import { forgetImages, SEEDS, scenarioOf, simulate } from "./simulate.ts";

vi.mock("../../packages/core/src/cluster/quorum.ts", { spy: true });
vi.mock("../../packages/core/src/clients/kube/nodes.ts", { spy: true });
vi.mock("../../packages/core/src/clients/kube/secrets.ts", { spy: true });
vi.mock("../../packages/core/src/kubeadm/config.ts", { spy: true });
vi.mock("../../packages/core/src/kubeadm/node.ts", { spy: true });
vi.mock("../../packages/core/src/cluster/withdrawal.ts", { spy: true });
vi.mock("../../packages/core/src/operations/repair/preview.ts", { spy: true });
vi.mock("../../packages/core/src/engine/plan.ts", { spy: true });
vi.mock("../../packages/core/src/session/last-applied.ts", { spy: true });
vi.mock("../../packages/core/src/scheduler/scheduler.ts", { spy: true });

const real = {
  ...(await vi.importActual("../../packages/core/src/kubeadm/node.ts")),
  ...(await vi.importActual("../../packages/core/src/kubeadm/config.ts")),
  ...(await vi.importActual("../../packages/core/src/cluster/withdrawal.ts")),
  ...(await vi.importActual("../../packages/core/src/operations/repair/preview.ts")),
  ...(await vi.importActual("../../packages/core/src/engine/plan.ts")),
  ...(await vi.importActual("../../packages/core/src/session/last-applied.ts")),
  ...(await vi.importActual("../../packages/core/src/scheduler/scheduler.ts")),
};

afterEach(() => {
  vi.resetAllMocks();
  forgetImages();
});

/** Among the seeds of an ordinary run, which trip no check while the product is whole. `scenarios` shorten the search. */
async function expectViolation(pattern, ...scenarios) {
  const found = [];
  for (let seed = 1; seed <= SEEDS && !pattern.test(found.at(-1)); seed++) {
    if (scenarios.length > 0 && !scenarios.includes(scenarioOf(seed))) continue;
    const { violation } = await simulate(seed);
    if (violation) found.push(`${violation.check}: ${violation.what}`);
    // A spy would keep every call's arguments, and so every simulation.
    vi.clearAllMocks();
  }
  expect(found).toContainEqual(expect.stringMatching(pattern));
}

const changeSteps = (change) => runGraph.mockImplementation((steps, how) => real.runGraph(steps.map(change), how));

test("without the membership lock, two changes overlap", async () => {
  changeSteps((step) => ({ ...step, holds: undefined }));
  await expectViolation(/^one change at a time: /);
});

test("without the quorum check, a removal would lose quorum", async () => {
  whyNotRemove.mockReturnValue(undefined);
  await expectViolation(/^quorum: removing /, "shrink", "swap");
});

test("unless an interrupted join goes first, a second learner is asked for", async () => {
  changeSteps((step) =>
    step.holds ? { ...step, after: step.after.filter((id) => !id.endsWith(": etcd.join")) } : step,
  );
  await expectViolation(/^one learner: /, "create", "grow");
});

test("with kubeadm's own manifest, an emptied server starts a second cluster", async () => {
  configFiles.mockImplementation((...args) =>
    real.configFiles(...args).map((file) => ({ ...file, content: file.content.replace('"existing"', '"new"') })),
  );
  await expectViolation(/^one init: /, "repair", "recover");
});

test("unless a cancelled removal is withdrawn, a repair carries it out unasked", async () => {
  withdrawn.mockImplementation((record) => record);
  // A repair's plan would otherwise name the removal, which is a second safeguard.
  previewRepair.mockImplementation(({ session, ...cluster }, request) =>
    real.previewRepair({ ...cluster, session: session.withRecord(real.withdrawn(session.record)) }, request),
  );
  await expectViolation(/^only what was shown: (an automatic )?repair /, "shrink", "swap");
});

test("a repair that reads the user's disk applies an edit that no plan has named", async () => {
  sourcesFor.mockImplementation(async (session, ...rest) => {
    const { spec, operation } = session.record;
    const repairs = operation.kind === "repair" && operation.state === "running";
    return repairs ? sourcesOf(spec, await readContent(spec)) : real.sourcesFor(session, ...rest);
  });
  await expectViolation(/^only what was applied: (an automatic )?repair puts /);
});

test("unless a confirmation is bound to its plan, an apply takes in an edit made since", async () => {
  planOf.mockImplementation((...args) => ({ ...real.planOf(...args), digest: "any" }));
  await expectViolation(/^only what was applied: apply puts /);
});

test("unless the Secrets are rewritten, a key is dropped that one still needs", async () => {
  rewriteSecrets.mockResolvedValue(0);
  await expectViolation(/^readable Secrets: /, "rekey");
});

test("a Node that is never deleted is a leak", async () => {
  removeNode.mockResolvedValue(undefined);
  await expectViolation(/^no leaks: the Nodes /);
});

test("a timer that outlives its operation is a leak", async () => {
  finish.mockImplementation((...args) => {
    setTimeout(() => undefined, 60_000);
    return real.finish(...args);
  });
  await expectViolation(/^no leaks: timers /);
});

test("a join that is never finished does not converge", async () => {
  finish.mockResolvedValue(undefined);
  await expectViolation(/^convergence: /);
});
