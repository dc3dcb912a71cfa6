// Adopts a running cluster: one that was built by hand, or one whose record is lost.

import type { RequestOf } from "@quorate/sdk/internal";
import { type Call, installFiles, nodesOf, refusal, type Spec } from "@quorate/sdk/internal";
import { nextEndpoint, urlOf } from "../../cluster/addresses.ts";
import { describeChanges } from "../../cluster/changes.ts";
import { BY_HAND } from "../../cluster/digests.ts";
import { seenNow } from "../../cluster/health.ts";
import { withSpec } from "../../cluster/membership.ts";
import { mergeSpec } from "../../cluster/merge-spec.ts";
import { memberOfNode, type Observation, unmanagedMembers, unmanagedNodes } from "../../cluster/observation.ts";
import { describeMember } from "../../cluster/quorum.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { isNew, nodesIn, required, serversIn } from "../../cluster/record-access.ts";
import type { ClusterView, OperationType, Preview } from "../../engine/operation-type.ts";
import { metadataFile } from "../../kubeadm/node-metadata.ts";
import { observeListed } from "../../observe/observe.ts";
import { Graph, type Step } from "../../plan/graph.ts";
import { NO_REGISTRIES } from "../../plan/planning.ts";
import type { ActionTable } from "../../session/action.ts";
import type { Session } from "../../session/session.ts";
import { change, script } from "../../session/shell.ts";
import { withPatience } from "../apply/defaults.ts";
import { checkDraft } from "../apply/preflight.ts";
import { checkedSpec, newRecord, specForNew } from "../apply/spec.ts";
import { assertUnattended } from "../apply/unattended.ts";
import marksScript from "./adopt.sh";
import { adoptedRecord } from "./adopted-record.ts";
import { cannotAdopt } from "./discovered-node.ts";
import { discover } from "./discovery.ts";

function planAdoption(record: ClusterRecord): Step[] {
  const graph = new Graph();
  const claimed = nodesIn(record).map((node) => graph.node("host.claim", node, { unless: !record.borrowed }));
  graph.node("etcd.check-tools", { name: record.seed }, { after: claimed, unless: !!record.spec.etcd?.external });
  graph.cluster("endpoint.reach", { after: claimed });
  return graph.steps;
}

/** Writes node.json before the driver claims the host, so that an interrupted adoption is retried under the same id. */
async function claim(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const marks = script("Marking the host", marksScript, BY_HAND);
  const command = { ...(await installFiles([metadataFile(session.record, node)], marks)), mark: "joined" } as const;
  if (node.handBuilt) await change(session, node.name, command, call);
  session.remember(await session.fleet.ensure(node.name, call));
}

function assertEveryVoter(record: ClusterRecord, observed: Observation): void {
  if (record.spec.etcd?.external) return;
  const silent = serversIn(record).find((server) => !memberOfNode(observed, server)?.votes);
  if (silent) throw cannotAdopt(`etcd has no voter at ${silent.peerUrl}, for ${silent.name}`, "Leave that server out.");
  const [unlisted] = record.borrowed ? unmanagedMembers(observed) : [];
  if (unlisted && record.roll?.takesOver)
    throw cannotAdopt(
      `etcd has a member that the file does not list: ${describeMember(unlisted)}`,
      "List every server. If that one is gone, remove it with `etcdctl member remove`.",
    );
}

const hasRegistries = ({ nodes }: Observation): boolean =>
  [...nodes.values()].some(({ facts }) => (facts?.marks.registries ?? NO_REGISTRIES) !== NO_REGISTRIES);

function findingsOn(record: ClusterRecord, observed: Observation, file: Spec): string[] {
  const { name, spec, roll: rollout } = record;
  const wanted = mergeSpec(file, spec);
  const [has = [], lists = []] = [spec, wanted].map((each) => nodesOf(each).map((node) => node.name));
  const only = (names: string[], others: string[]): string[] => names.filter((each) => !others.includes(each));
  const apply = "`quorate apply`";
  return [
    `${name} runs Kubernetes ${spec.kubernetes?.version} on ${has.join(", ")}, at ${urlOf(required(record, "endpoint"))}.`,
    ...describeChanges(record, wanted),
    ...only(lists, has).map((node) => `${node} is not in the cluster. ${apply} adds it.`),
    ...only(has, lists).map((node) => `${node} is not in the file. ${apply} would remove it.`),
    ...unmanagedNodes(observed).map((node) => `The Node ${node.name} is not in the file, and is left alone.`),
    ...unmanagedMembers(observed).map((member) => `etcd's member ${describeMember(member)} has no machine.`),
    hasRegistries(observed) &&
      !file.registries &&
      !file.localRegistry &&
      `The nodes have registries that the file does not list. ${apply} and \`quorate scale\` would remove them.`,
    record.handBuilt &&
      spec.network.cni === "none" &&
      "Quorate adds no pod network, and leaves the cluster's own alone. A new host needs that one too.",
    nextEndpoint(record) && `It has no stable endpoint. ${apply} gives it one.`,
    rollout?.takesOver &&
      `The first ${apply} restarts each node with the settings that \`quorate spec ${name}\` shows.`,
    rollout && !rollout.takesOver && `Not every node has the latest settings. ${apply} finishes that rollout.`,
  ].flatMap((finding) => finding || []);
}

export const adoptionActions = (): ActionTable => ({ "host.claim": claim });

async function preview(
  { session, call, stored, services }: ClusterView,
  request: RequestOf<"cluster.adopt">,
): Promise<Preview> {
  const { name, id, defaults } = request;
  if (!isNew(stored))
    throw refusal("name-in-use", `The daemon has a cluster named ${name} already`, `See \`quorate status ${name}\`.`);
  const file = await checkedSpec(request.spec, services.drivers);
  const driver = { ...defaults?.[stored.spec.driver.name], ...file.driver, name: stored.spec.driver.name };
  const ids = services.store.list().map((each) => each.id);
  const found = await discover(session, id, ids, call);
  const record = await adoptedRecord(session, found, { file, driver, ports: services.store.localPorts() }, call);
  if (ids.includes(record.id)) throw refusal("name-in-use", "The daemon has that cluster already");
  const observed = await session.drafting(record, (adopted) => {
    adopted.remember(
      ...found.flatMap(({ machine, nodeName }) => (nodeName ? { ...machine, state: "running" as const } : [])),
    );
    return observeListed(adopted, "quick", call);
  });
  assertEveryVoter(record, observed);
  return { record, steps: planAdoption(record), findings: findingsOn(record, observed, file) };
}

export const adopt: OperationType<"adopt"> = {
  kind: "adopt",
  allowedWhile: ["busy", "recovering", "deleting", "protected", "stopped"],
  // A provisional record with the file's nodes, used only to ask their machines about the cluster.
  async newRecord({ name, spec: input, defaults }, { drivers, store }) {
    const file = await checkedSpec(input, drivers);
    if (file.name !== name) throw refusal("usage", `The cluster file is of ${file.name}, and the request of ${name}`);
    // Ignore the file's version: after an upgrade it no longer matches the node image.
    const spec = await withPatience(await specForNew({ ...file, kubernetes: undefined }, defaults, drivers), drivers);
    return withSpec(await newRecord(spec, drivers, store.localPorts()), spec);
  },
  preview,
  // The record stays `proposed` until the end, so a failure drops it and leaves no half-adopted cluster.
  async run(job) {
    if (job.record.stage !== "proposed") return;
    await job.run(planAdoption(job.record));
    const observed = await job.observe();
    await checkDraft(job, job.record, observed);
    await assertUnattended(job.session, job.call);
    await job.accept({ ...job.record, stage: "built", seen: seenNow(job.record, observed) });
  },
};
