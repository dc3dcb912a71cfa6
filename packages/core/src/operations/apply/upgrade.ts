// Finds an upgrade's route: the versions that it takes in turn, and the bundle of each.
import {
  type Call,
  exactVersion,
  type FullSpec,
  kubernetesVersion,
  meetsVersion,
  minorOf,
  refusal,
  untestedNote,
} from "@quorate/sdk/internal";
import type { ClusterRecord, Leg } from "../../cluster/record.ts";
import { nodesIn } from "../../cluster/record-access.ts";
import { readBundle } from "../../node/bundles.ts";
import { architectureOf } from "../../node/host-facts.ts";
import { chooseBundle, type Offered, readOffered } from "../../node/offered-bundles.ts";
import { assertBundleFits } from "../../node/preflight.ts";
import { whyNotUpgrade } from "../../plan/versions.ts";
import type { Session } from "../../session/session.ts";
import { exec } from "../../session/shell.ts";

/** The spec with the exact version that the cluster would go to. */
export async function withUpgrade(record: ClusterRecord, spec: FullSpec): Promise<FullSpec> {
  const { version, bundle } = spec.kubernetes ?? {};
  if (!version || version === record.spec.kubernetes?.version) return spec;
  const refuse = (wanted: string): void => {
    const refused = whyNotUpgrade(record, wanted);
    if (refused) throw refused;
  };
  refuse(version);
  await assertBundleFits({ ...record, spec });
  const exact = bundle ? (await readBundle(bundle)).manifest.kubernetes : exactVersion(version);
  refuse(exact);
  return { ...spec, kubernetes: { ...spec.kubernetes, version: exact } };
}

/** Asks a node only where there is a choice. */
async function architectureFor(session: Session, { named, found }: Offered, call: Call): Promise<string | undefined> {
  if (new Set([...named, ...found].map(({ manifest }) => manifest.arch)).size < 2) return undefined;
  await session.listMachines(call);
  const node = nodesIn(session.record).find(({ name }) => session.isRunning(name));
  return node && architectureOf((await exec(session, node.name, { argv: ["uname", "-m"] }, call)).trim());
}

/** Which of the bundles at `paths` holds the version that a request ends at. With no paths, it is downloaded. */
export async function lastBundle(session: Session, asked: string, paths: readonly string[], call: Call) {
  const version = kubernetesVersion.safeParse(asked).data;
  if (!version || paths.length === 0) return undefined;
  const present = session.record.spec.kubernetes?.version ?? "";
  const wanted = meetsVersion(present, version) ? present : version;
  const refused = whyNotUpgrade(session.record, wanted);
  if (refused) throw refused;
  const offered = await readOffered(paths);
  const arch = await architectureFor(session, offered, call);
  const bundle = chooseBundle(offered, wanted, arch) ?? chooseBundle(offered, wanted);
  if (bundle) return bundle.path;
  const held = new Set([...offered.named, ...offered.found].map(({ manifest }) => manifest.kubernetes));
  throw refusal(
    "version-mismatch",
    `No bundle at ${paths.join(", ")} holds Kubernetes ${wanted}${held.size > 0 ? `, only ${[...held].join(", ")}` : ""}`,
    `Make one with \`quorate bundle create --kubernetes-version ${wanted}\`.`,
  );
}

function downloaded(minor: string, last: string): Leg {
  if (untestedNote(minor).length === 0) return { version: exactVersion(minor) };
  throw refusal(
    "skipped-minor",
    `The way to ${last} leads through ${minor}, of which this Quorate knows no release`,
    `Name a bundle of ${minor} too, or upgrade to one of its patches first.`,
  );
}

/**
 * The legs from the cluster's version to that of `wanted`: an unfinished upgrade's, and then one for each minor. Their
 * bundles are at `paths`, or beside the last one, or else are downloaded. Empty if the version stays.
 */
export async function routeTo(
  session: Session,
  wanted: FullSpec,
  paths: readonly string[],
  call: Call,
): Promise<Leg[]> {
  const { spec, roll: rollout } = session.record;
  const [present, { version, bundle } = {}] = [spec.kubernetes?.version, wanted.kubernetes];
  if (!present || !version || present === version) return [];
  const offered = await readOffered(paths.length > 0 || !bundle ? paths : [bundle]);
  const arch = await architectureFor(session, offered, call);
  const offeredLeg = (of: string): Leg | undefined => {
    const chosen = chooseBundle(offered, of, arch);
    return chosen && { version: chosen.manifest.kubernetes, bundle: chosen.path };
  };
  const legs = rollout?.from ? [offeredLeg(present) ?? { ...spec.kubernetes, version: present }] : [];
  for (let minor = minorOf(present) + 1; minor < minorOf(version); minor++)
    legs.push(offeredLeg(`v1.${minor}`) ?? downloaded(`v1.${minor}`, version));
  return [...legs, { version, bundle }];
}
