// The order of requests and questions, against a daemon whose answers are scripted.
import { refusal } from "@quorate/sdk/internal";
import { afterEach, expect, test, vi } from "vitest";
import { Recover } from "../commands/recover.ts";
import { Repair } from "../commands/repair.ts";
import { Scale } from "../commands/scale.ts";
import { connectToDaemon } from "../daemon/connect.ts";
import { agreeTo } from "../render/terminal.ts";

vi.mock("../daemon/connect.ts");
vi.mock("../render/terminal.ts", async (original) => ({ ...(await original()), agreeTo: vi.fn(), tell: vi.fn() }));
afterEach(() => vi.resetAllMocks());

const planOf = (loss, removes = []) => ({
  ...{ cluster: "demo", clusterId: "id", findings: [], changes: [], steps: [], removes },
  ...{ losses: loss ? [loss] : [], loss, digest: `of ${loss}` },
});
const DONE = { operation: { cluster: "demo", state: "succeeded" } };
const STILL_BROKEN = { operation: { cluster: "demo", state: "failed", error: { code: "still-broken", message: "" } } };

/** Gives each request that was sent and each question that was asked. `answers` are in the order of the requests. */
async function transcript(Command, line, ...answers) {
  const lines = [];
  vi.mocked(agreeTo).mockImplementation(async (loss) => void lines.push(`? ${loss}`));
  const request = async (method, { confirm, digest, only, snapshot }) => {
    if (method === "cluster.list") return { clusters: [{ name: "demo" }], unreadable: [] };
    const terms = JSON.stringify({ confirm, digest, only, snapshot });
    lines.push(terms === "{}" ? method : `${method} ${terms}`);
    const answer = answers.shift();
    if (typeof answer === "string") throw refusal(answer, answer);
    return answer;
  };
  vi.mocked(connectToDaemon).mockResolvedValue({ request });
  const command = new Command(line.split(" ").filter(Boolean), { runHook: async () => ({}) });
  command.conclude = async ({ state }) => void lines.push(state);
  await command.run().catch(({ problem, message }) => lines.push(problem?.code ?? message));
  return lines;
}

test("a scale that loses nothing is one request", async () => {
  expect(await transcript(Scale, "--agents 3", DONE)).toEqual(["cluster.scale", "succeeded"]);
});

test("a confirmation holds for the plan that was shown, and a new plan is asked about again", async () => {
  expect(await transcript(Recover, "demo", planOf("a survivor"), "plan-changed", planOf("a snapshot"), DONE)).toEqual([
    "recover.plan",
    "? a survivor",
    'cluster.recover {"confirm":"id","digest":"of a survivor"}',
    "recover.plan",
    "? a snapshot",
    'cluster.recover {"confirm":"id","digest":"of a snapshot"}',
    "succeeded",
  ]);
});

test("--yes agrees to whatever is lost, and --no-snapshot is in every request", async () => {
  const answers = ["needs-confirmation", planOf("cp3", ["cp3"]), DONE];
  expect(await transcript(Scale, "demo --servers 1 --yes --no-snapshot", ...answers)).toEqual([
    'cluster.scale {"snapshot":false}',
    'scale.plan {"snapshot":false}',
    'cluster.scale {"confirm":"id","snapshot":false}',
    "succeeded",
  ]);
});

test("--yes destroys no node of a cluster that was not named", async () => {
  expect(await transcript(Scale, "--servers 1 --yes", "needs-confirmation", planOf("cp3", ["cp3"]))).toEqual([
    "cluster.scale",
    "scale.plan",
    "usage",
  ]);
});

test("a repair tries what is harmless unasked, and asks only when it must replace", async () => {
  expect(await transcript(Repair, "", planOf(null), STILL_BROKEN, planOf("host3", ["host3"]), DONE)).toEqual([
    "repair.plan",
    'cluster.repair {"only":[]}',
    "repair.plan",
    "? host3",
    'cluster.repair {"confirm":"id","digest":"of host3","only":["host3"]}',
    "succeeded",
  ]);
});

test("a repair with --yes may replace what a restart does not help", async () => {
  expect(await transcript(Repair, "demo --yes", planOf(null), DONE)).toEqual([
    "repair.plan",
    'cluster.repair {"confirm":"id"}',
    "succeeded",
  ]);
});
