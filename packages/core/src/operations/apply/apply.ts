// The operations that give a cluster another spec: create, apply, scale and upgrade.

import type { FullSpec, RequestOf } from "@quorate/sdk/internal";
import { FIELDS, refusal } from "@quorate/sdk/internal";
import { missingDefaults } from "../../addons/checks.ts";
import { canonicalForm } from "../../cluster/digests.ts";
import { withSpec } from "../../cluster/membership.ts";
import { isNew } from "../../cluster/record-access.ts";
import { atLeg } from "../../cluster/rollout.ts";
import { newKey } from "../../cluster/secret-keys.ts";
import { isOn } from "../../cluster/security.ts";
import { CLUSTER_PATHS, valueAt } from "../../cluster/spec-keys.ts";
import { retryEndpoint } from "../../endpoint/retry.ts";
import type { ClusterView, OperationType, Preview } from "../../engine/operation-type.ts";
import { sourcesOf } from "../../session/sources.ts";
import { converge } from "./converge.ts";
import { lossesToDefaults, withNewDefaults } from "./defaults.ts";
import { readLocalFiles } from "./local-files.ts";
import { mayLoseData, previewChange, previewFromRecords } from "./preview.ts";
import { newRecord, scaledSpec, specForExisting, specForNew } from "./spec.ts";
import { assertUnattended } from "./unattended.ts";
import { lastBundle, routeTo } from "./upgrade.ts";

type Agreement = Pick<RequestOf<"cluster.apply">, "confirm" | "digest">;

/** Names the keys that the file omits and the cluster keeps, since the user may think that omitting removes them. */
function omittedKeys(spec: FullSpec, file: unknown): string[] {
  const kept = CLUSTER_PATHS.filter(
    (path) =>
      (FIELDS[path].removable || path === "charts") &&
      canonicalForm(valueAt(spec, path)) !== undefined &&
      valueAt(file as object, path) === undefined,
  );
  return kept.length > 0
    ? [`The file omits ${kept.join(", ")}, which the cluster keeps. To remove a key, give it as [], {} or false.`]
    : [];
}

/** Reads the user's files. A start, unlike a dry run, observes the cluster only if it could lose data unconfirmed. */
async function previewWithFiles(
  kind: "apply" | "scale",
  { session, call, starting, services }: ClusterView,
  wanted: FullSpec,
  { confirm, digest }: Agreement,
): Promise<Preview> {
  const { record } = session;
  const { content, inputs, changes } = await readLocalFiles(session, services, wanted, call);
  const route = await routeTo(session, wanted, [], call);
  const draft = atLeg(withSpec({ ...record, ...inputs }, wanted), route[0]);
  const agreesToAll = confirm !== undefined && digest === undefined && !(record.spec.protect && wanted.protect);
  const files = { wanted, content, contentChanges: changes, intent: { inputs, route } };
  if (starting && (agreesToAll || !mayLoseData(record, draft)))
    return { ...previewFromRecords(kind, record, draft), ...files };
  return session.drafting(draft, async (drafted) => {
    const { digests } = sourcesOf(wanted, content);
    const preview = await previewChange(kind, drafted, record, route, digests, call);
    if (kind === "apply") await assertUnattended(drafted, call);
    return { ...preview, ...files };
  });
}

export const apply: OperationType<"apply"> = {
  kind: "apply",
  allowedWhile: ["protected", "stopped"],
  readsFiles: true,
  movesNodes: true,
  async newRecord({ spec: input, defaults }, { drivers, store }) {
    const spec = await withNewDefaults(await specForNew(input, defaults, drivers), drivers);
    const secretKeys = isOn({ spec }, "encryptSecrets") ? [newKey()] : undefined;
    return { ...(await newRecord(spec, drivers, store.localPorts())), secretKeys };
  },
  async preview(cluster, request) {
    const { stored, services } = cluster;
    if (isNew(stored)) {
      const preview = await previewWithFiles("apply", cluster, stored.spec, request);
      return { ...preview, kind: "create", findings: [...missingDefaults(stored.spec), ...(preview.findings ?? [])] };
    }
    const wanted = await specForExisting(request.spec, stored, services.drivers, request);
    const preview = await previewWithFiles("apply", cluster, wanted, request);
    return {
      ...preview,
      findings: [...omittedKeys(wanted, request.spec), ...(preview.findings ?? [])],
      losses: [...(request.whole ? lossesToDefaults(stored, wanted) : []), ...(preview.losses ?? [])],
    };
  },
  async run(job) {
    const wasBuilt = job.record.stage === "built";
    if (isNew(job.record)) missingDefaults(job.record.spec).map(job.warn);
    // `retryEndpoint` is not a planned step, or the plan would never be empty where the balancer does need a bypass.
    await converge(job, { takesFile: true, last: wasBuilt ? retryEndpoint : undefined });
  },
};

/** An apply that refuses a name in use. */
export const create: OperationType<"create"> = {
  ...apply,
  kind: "create",
  allowedWhile: ["recovering", "deleting", "protected", "stopped"],
  async preview(cluster, request) {
    const { name, stage } = cluster.stored;
    if (isNew(cluster.stored)) return apply.preview(cluster, request);
    const unfinished = stage === "building" ? `Carry on with \`quorate apply ${name}\`, remove` : "Remove";
    const hint = `${unfinished} it with \`quorate delete ${name}\`, or choose another name.`;
    throw refusal("name-in-use", `A cluster named ${name} exists already`, hint);
  },
};

export const scale: OperationType<"scale"> = {
  kind: "scale",
  allowedWhile: ["protected", "stopped"],
  readsFiles: true,
  movesNodes: true,
  async preview(cluster, request) {
    const [{ record }, { drivers }] = [cluster.session, cluster.services];
    const wanted = await specForExisting(await scaledSpec(record, request, drivers), record, drivers);
    return previewWithFiles("scale", cluster, wanted, request);
  },
  run: converge,
};

export const upgrade: OperationType<"upgrade"> = {
  kind: "upgrade",
  allowedWhile: ["protected", "stopped"],
  movesNodes: true,
  async preview({ session, call, services }, { version, bundle, maxUnavailable }) {
    const { record } = session;
    const paths = [bundle ?? []].flat();
    const kubernetes = { version, bundle: await lastBundle(session, version, paths, call) };
    const wanted = await specForExisting({ ...record.spec, kubernetes, maxUnavailable }, record, services.drivers);
    const route = await routeTo(session, wanted, paths, call);
    return session.drafting(atLeg(withSpec(record, wanted), route[0]), async (drafted) => {
      const { digests } = await drafted.sources(call);
      return { ...(await previewChange("upgrade", drafted, record, route, digests, call)), wanted, intent: { route } };
    });
  },
  run: (job) => converge(job, { leavesDrift: true }),
};
