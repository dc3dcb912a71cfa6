import { needsCredentials } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import { builtCluster, grown } from "../cluster/cluster.fixture.ts";
import { assertUnattended } from "../operations/apply/unattended.ts";
import { SecretCache } from "../session/secret-cache.ts";
import { silentCall } from "../session/session.ts";
import { Sessions } from "../session/sessions.ts";
import { Lockouts } from "./lockouts.ts";
import { Risks } from "./risks.ts";

const AGENT = "SSH_AUTH_SOCK";
const AUTO = { certificates: { renewBefore: "auto" } };
const call = silentCall(new AbortController().signal);

/** A daemon that has an agent and a password. Its driver always reads the first, and its hosts want `needed`. */
function daemon(needed, notAtBoot) {
  const secrets = new SecretCache();
  secrets.add("demo", { [AGENT]: "/agent", sudo: "sesame" });
  const logins = { all: 0, refused: 0 };
  const open = (fleet) => ({
    async list() {
      logins.all++;
      fleet.secrets.get(AGENT);
      const secret = needed(fleet.machines.length);
      if (!secret || fleet.secrets.get(secret)) return fleet.machines.map(({ name }) => ({ name, state: "running" }));
      logins.refused++;
      throw needsCredentials("not let in", "", [{ secret, prompt: "" }]);
    },
  });
  const sessions = new Sessions({ get: async () => ({ open }), folderOf: () => "" }, secrets);
  const risks = new Risks(new Lockouts(secrets), async () => notAtBoot);
  const listed = async (record) => {
    const session = await sessions.open(record);
    await session.listMachines(call);
    return session;
  };
  return { logins, listed, notes: async (record, status = {}) => risks.notes(await listed(record), status) };
}

test.each([
  ["sudo", 0],
  [AGENT, 1],
])("names %s where the logins depend on it, at the cost of %i refused logins", async (secret, refused) => {
  const { notes, logins } = daemon(() => secret);
  const record = builtCluster(AUTO);
  for (const each of [record, record, grown(record, { agents: 1 })])
    expect(await notes(each)).toEqual([
      expect.stringMatching(`^scheduled snapshots and certificate renewals would stop .* with \`${secret}\`, which`),
    ]);
  expect(logins.refused).toBe(refused);
});

test("says nothing of secrets that are not needed, and looks again when there are new hosts", async () => {
  const { notes, logins } = daemon((hosts) => hosts > 1 && AGENT);
  const record = builtCluster();
  expect([await notes(record), await notes(record), logins.all]).toEqual([[], [], 3]);
  expect(await notes(grown(record, { agents: 1 }))).toHaveLength(1);
});

test("says what has stopped while the daemon lacks a secret", async () => {
  expect(await daemon(() => false).notes(builtCluster(), { paused: {} })).toEqual([
    expect.stringMatching(/^scheduled snapshots have stopped/),
  ]);
});

test.each([
  [{}, {}, ["scheduled snapshots"]],
  [{ ...AUTO, autoRepair: true }, {}, ["scheduled snapshots, certificate renewals and automatic repairs"]],
  [{ snapshots: { every: "never" } }, { access: "forwarded" }, ["the API's forwarded port"]],
  [{ snapshots: { every: "never" } }, {}, []],
  [{}, { stopped: true }, []],
])("with %j and %j, a reboot puts at risk %j", async (spec, state, work) => {
  const { notes } = daemon(() => false, { why: "WHY", fix: "FIX" });
  expect(await notes({ ...builtCluster(spec), ...state })).toEqual(
    work.map((each) => `WHY, so a reboot of its machine would stop ${each}: FIX`),
  );
});

test("only what the user has set is refused for want of unattended credentials", async () => {
  const { listed, logins } = daemon(() => "sudo");
  await assertUnattended(await listed(builtCluster(AUTO)), call);
  expect(logins.refused).toBe(0);
  for (const spec of [{ snapshots: { every: "6h" } }, { certificates: { renewBefore: "30d" } }])
    await expect(assertUnattended(await listed(builtCluster(spec)), call)).rejects.toMatchObject({
      problem: { code: "needs-unattended-credentials" },
    });
});
