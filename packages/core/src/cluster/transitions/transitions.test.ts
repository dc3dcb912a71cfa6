import { expect, test } from "vitest";
import { builtCluster, grown } from "../cluster.fixture.ts";
import { withNode } from "../record-access.ts";
import { rolloutTo } from "../rollout.ts";
import * as nodes from "./nodes.ts";
import * as operation from "./operation.ts";
import * as recovery from "./recovery.ts";
import * as rollout from "./rollout.ts";
import * as setup from "./setup.ts";

const TRANSITIONS = { ...nodes, ...operation, ...recovery, ...rollout, ...setup };
const [A, B, C] = [1, 2, 3].map((number) => `demo-server-${number}`);
const SEEN = { phase: "Ready", at: "then" };
const SCHEDULED = { savedAt: "since" };
const NEXT = { id: "next", state: "running" };
const HERE = { host: "k8s.example.com", port: 6443 };

const built = { ...builtCluster({ servers: 3 }), seen: SEEN };
const running = (more) => ({ operation: { ...built.operation, state: "running", ...more } });
const changing = (change) => ({
  spec: { ...built.spec, ...change },
  roll: rolloutTo(built, { ...built.spec, ...change }),
});
const recovering = (more) => ({ rebuild: { id: "r", lost: [B, C], stage: "halting", before: built, ...more } });
const third = (node) => ({ nodes: [{}, {}, { name: C, ...node }] });
const joining = withNode(built, C, { voted: false, peerUrl: undefined });
const [shrinking, renamed] = [grown(built, { servers: 2 }), changing({ api: { sans: ["x"] } })];

/** A transition, its arguments, what the record has before it, and what it has afterwards. */
const CASES = [
  [
    "operationStarted",
    [{ ...built, seen: undefined }, NEXT],
    { scheduled: SCHEDULED },
    { operation: NEXT, seen: SEEN, scheduled: SCHEDULED },
  ],
  ["deletionStarted", [NEXT], {}, { stage: "deleting", operation: NEXT }],
  [
    "draftAccepted",
    [{ ...shrinking, stage: "proposed", ...running({ wanted: {} }) }],
    { scheduled: SCHEDULED },
    { stage: "building", spec: { servers: 2 }, operation: { wanted: undefined }, scheduled: SCHEDULED },
  ],
  ["operationPaused", [{ code: "needs-credentials" }], running(), running({ paused: { code: "needs-credentials" } })],
  [
    "intentUpdated",
    [{ down: B }],
    running({ intent: { down: A, done: [A] } }),
    running({ intent: { down: B, done: [A] } }),
  ],
  ["drillReported", [{ passed: true }], running(), running({ drill: { passed: true } })],
  [
    "converged",
    [SEEN],
    { stage: "building", excused: ["DNS"], seen: undefined },
    { stage: "built", excused: undefined, seen: SEEN },
  ],
  ["operationEnded", [{ state: "succeeded" }], running(), { seen: SEEN, operation: { state: "succeeded" } }],
  ["operationEnded", [{ state: "refused" }], running({ wanted: {} }), { seen: SEEN }],
  ["operationEnded", [{ state: "failed" }], renamed, { seen: undefined, roll: undefined, spec: { api: undefined } }],
  ["operationEnded", [{ state: "failed" }], recovering({ stage: "decided" }), { rebuild: undefined }],
  ["operationEnded", [{ state: "failed" }], recovering(), { rebuild: { stage: "halting" } }],
  ["phaseSeen", ["op", { phase: "Degraded" }], {}, { seen: { phase: "Degraded" } }],
  ["phaseSeen", ["earlier", { phase: "Degraded" }], {}, { seen: SEEN }],
  ["scheduledSnapshotEnded", ["id", SCHEDULED], {}, { scheduled: SCHEDULED }],
  ["scheduledSnapshotEnded", ["namesake", {}], { scheduled: SCHEDULED }, { scheduled: SCHEDULED }],

  ["addressPinned", [C, "10.0.0.3"], {}, third({ ip: "10.0.0.3" })],
  ["handBuiltHostReused", [C, "10.0.0.3"], {}, third({ ip: "10.0.0.3", handBuilt: true })],
  ["etcdInitialised", [C, "url"], joining, third({ peerUrl: "url", voted: true })],
  ["learnerAnnounced", [C, "url"], joining, third({ peerUrl: "url", voted: false })],
  ["serverPromoted", [C], joining, third({ voted: true })],
  ["markedForReplacement", [[C]], {}, third({ leaving: { committed: true, intact: true } })],
  [
    "markedForReplacement",
    [[]],
    running({ intent: { broken: [C], skipsSnapshot: true } }),
    { operation: { intent: expect.toSatisfy(({ broken, skipsSnapshot }) => !broken && skipsSnapshot) } },
  ],
  ["removalCommitted", [A], {}, { seed: B, nodes: [{ leaving: { committed: true, intact: undefined } }, {}, {}] }],
  ["removalsWithdrawn", [], shrinking, { spec: { servers: 3 }, nodes: built.nodes }],
  ["nodeParked", [C], {}, third({ voted: false, peerUrl: undefined, leaving: { parked: true } })],
  ["nodeRemoved", [C], shrinking, { nodes: [{ name: A }, { name: B }] }],

  ["pkiCreated", [{ cluster: "new" }], { authorities: undefined }, { authorities: { cluster: "new" } }],
  ["pkiCreated", [{ cluster: "new" }], { authorities: { cluster: "old" } }, { authorities: { cluster: "old" } }],
  [
    "platformRead",
    [{ kubernetes: "v1.35.1", etcdImage: "etcd:3.6.5" }],
    { roll: { unsurveyed: true } },
    { spec: { kubernetes: { version: "v1.35.1" } }, roll: { unsurveyed: undefined, crossesEtcd: true } },
  ],
  ["endpointPublished", [HERE], {}, { endpoint: HERE }],
  ["endpointReached", ["direct"], {}, { access: "direct" }],
  ["balancerBypassed", [true], {}, { shortcut: true }],
  ["balancerBypassed", [false], { shortcut: true }, { shortcut: undefined }],
  [
    "endpointSwitched",
    [],
    changing({ api: { endpoint: "k8s.example.com:6443" } }),
    { endpoint: HERE, formerHost: built.endpoint.host, access: undefined, roll: { before: undefined } },
  ],
  [
    "portsRequested",
    [[81]],
    { published: { ports: [80], digest: "d" } },
    { published: expect.toSatisfy(({ ports, digest }) => `${ports}` === "80,81" && !digest) },
  ],
  ["portsPublished", [{ ports: [81] }], { published: { ports: [80, 81] } }, { published: { ports: [81] } }],
  ["partInstalled", ["dns"], { installed: ["dns", "kube-proxy"] }, { installed: ["dns", "kube-proxy"] }],
  [
    "addonRemoved",
    ["storage"],
    { addons: { storage: "d" } },
    { addons: expect.not.objectContaining({ storage: "d" }) },
  ],
  ["manifestsApplied", ["d"], {}, { manifestsDigest: "d" }],
  ["addonApplied", ["toy", "d"], { addons: { other: "e" } }, { addons: { other: "e", toy: "d" } }],

  ["baselineRecorded", [["DNS"]], {}, { excused: ["DNS"] }],
  ["baselineRecorded", [[]], { excused: ["DNS"] }, { excused: undefined }],
  ["expiredNodesFound", [[A]], { roll: { renews: true } }, { roll: { renews: true, lapsed: [A] } }],
  ["nodeUpdateStarted", [], renamed, { roll: { ...renamed.roll, midway: true } }],
  ["nodeUpdateKept", [], renamed, { roll: { changes: true, before: undefined } }],
  ["nodesRolledBack", [], { roll: { midway: true, changes: true } }, { roll: { midway: undefined, changes: true } }],
  ["podsRestarted", [], { roll: { restartsPods: true } }, { roll: { restartsPods: undefined } }],
  ["rolloutFinished", [], renamed, { roll: undefined, spec: renamed.spec }],
  [
    "rotationAdvanced",
    [{ cluster: "new" }],
    { reissues: 1 },
    { authorities: { cluster: "new" }, reissues: 2, roll: { before: {} } },
  ],
  ["rotationStopped", [{ cluster: "new" }], { reissues: 1 }, { authorities: { cluster: "new" }, reissues: 1 }],

  ["recoveryCommitted", [], recovering({ stage: "decided" }), { rebuild: { stage: "halting" } }],
  ["recoveryCommitted", [], recovering({ stage: "restored" }), { rebuild: { stage: "restored" } }],
  [
    "machineAbandoned",
    [C],
    { ...withNode(built, C, { ip: "old" }), ...recovering() },
    { ...third({ ip: undefined }), rebuild: { lost: [B] } },
  ],
  ["revisionChosen", [7], recovering(), { rebuild: { id: "r", revision: 7 } }],
  [
    "etcdRestored",
    [B, "url"],
    {
      manifestsDigest: "later",
      addons: { toy: "later" },
      ...recovering({ snapshot: "s", revision: 7, outdated: true }),
    },
    {
      seed: B,
      nodes: [{ voted: false, peerUrl: undefined }, { voted: true, peerUrl: "url" }, { voted: false }],
      manifestsDigest: undefined,
      addons: undefined,
      restored: { snapshot: "s", revision: 7 },
      roll: {},
    },
  ],
  [
    "rolloutFinished",
    [],
    { roll: { midway: true, lastEtcd: { etcdImage: "etcd:3.6.5-0", pinned: {} } } },
    { platform: { etcdImage: "etcd:3.6.5-0" }, roll: { lastEtcd: undefined, midway: undefined, crossesEtcd: true } },
  ],
  ["recoveryFinished", [], recovering(), { rebuild: undefined }],
];

test.each(CASES)("%s (%#)", (name, args, before, after) => {
  const record = { ...built, ...before };
  const untouched = structuredClone(record);
  expect(TRANSITIONS[name](...args)(record)).toMatchObject({ id: built.id, ...after });
  expect(record).toEqual(untouched);
});

test("each transition has a case", () => {
  expect([...new Set(CASES.map(([name]) => name))].sort()).toEqual(Object.keys(TRANSITIONS).sort());
});
