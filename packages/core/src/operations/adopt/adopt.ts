// Taking over a running cluster: one that was built by hand, or one whose record is lost.
import { type Call, installFiles, nodesOf, refusal, type Spec } from "@quorate/sdk/internal";
import { nextEndpoint, urlOf } from "../../cluster/addresses.ts";
import { describeChanges } from "../../cluster/changes.ts";
import { BY_HAND } from "../../cluster/digests.ts";
import { mergeSpec } from "../../cluster/merge-spec.ts";
import { memberOfNode, type Observation, unmanagedMembers, unmanagedNodes } from "../../cluster/observation.ts";
import { describeMember } from "../../cluster/quorum.ts";
import { type ClusterNode, type ClusterRecord, nodesIn, serversIn, stored } from "../../cluster/record.ts";
import { accept, callOf, type Job, runSteps } from "../../engine/job.ts";
import { type Assessment, assessed } from "../../engine/preview.ts";
import { seenNow } from "../../engine/seen.ts";
import { metadataFile } from "../../kubeadm/node-metadata.ts";
import { observeListed } from "../../observe/observe.ts";
import { Graph, type Step } from "../../plan/graph.ts";
import { NO_REGISTRIES } from "../../plan/planning.ts";
import type { Session } from "../../session/session.ts";
import { change, script } from "../../session/shell.ts";
import marksScript from "./adopt.sh";
import { type Adoption, adoptedRecord } from "./adopted-record.ts";
import { cannotAdopt } from "./discovered-node.ts";
import { discover } from "./discovery.ts";

function planAdoption(record: ClusterRecord): Step[] {
  const graph = new Graph();
  const claimed = nodesIn(record).map((node) => graph.node("claim", node, { unless: !record.borrowed }));
  graph.cluster("reach the endpoint", { after: claimed });
  return graph.steps;
}

/** The note comes before the marker, so that a claim that is cut short can be made again under the same id. */
export async function claim(session: Session, node: ClusterNode, call: Call): Promise<void> {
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
  const { name, spec, roll } = record;
  const wanted = mergeSpec(file, spec);
  const [has, lists] = [spec, wanted].map((each) => nodesOf(each).map((node) => node.name));
  const only = (names: string[] = [], others: string[] = []): string[] =>
    names.filter((each) => !others.includes(each));
  const apply = "`quorate apply`";
  return [
    `${name} runs Kubernetes ${spec.kubernetes?.version} on ${has?.join(", ")}, at ${urlOf(stored(record, "endpoint"))}.`,
    ...describeChanges(record, wanted),
    ...only(lists, has).map((node) => `${node} is not in the cluster. ${apply} adds it.`),
    ...only(has, lists).map((node) => `${node} is not in the file. ${apply} would remove it.`),
    ...unmanagedNodes(observed).map((node) => `The Node ${node.name} is not in the file, and is left alone.`),
    ...unmanagedMembers(observed).map((member) => `etcd's member ${describeMember(member)} has no machine.`),
    ...(hasRegistries(observed) && !file.registries && !file.localRegistry
      ? [`The nodes have registries that the file does not list. ${apply} and \`quorate scale\` would remove them.`]
      : []),
    ...(record.handBuilt && spec.network.cni === "none"
      ? ["Quorate adds no pod network, and leaves the cluster's own alone. A new host needs that one too."]
      : []),
    ...(nextEndpoint(record) ? [`It has no stable endpoint. ${apply} gives it one.`] : []),
    ...(roll?.takesOver
      ? [`The first ${apply} restarts each node with the settings that \`quorate spec ${name}\` shows.`]
      : roll
        ? [`Not every node has the latest settings. ${apply} goes on with that.`]
        : []),
  ];
}

export async function assessAdoption(
  session: Session,
  adoption: Adoption & { readonly id: string | undefined; readonly ids: readonly string[] },
  call: Call,
): Promise<Assessment & { record: ClusterRecord }> {
  const exhibits = await discover(session, adoption.id, adoption.ids, call);
  const record = await adoptedRecord(session, exhibits, adoption, call);
  if (adoption.ids.includes(record.id)) throw refusal("name-in-use", "The daemon has that cluster already");
  session.record = record;
  session.remember(
    ...exhibits.flatMap(({ machine, nodeName }) => (nodeName ? { ...machine, state: "running" as const } : [])),
  );
  const observed = await observeListed(session, "quick", call);
  assertEveryVoter(record, observed);
  const findings = findingsOn(record, observed, adoption.file);
  return { ...assessed(record, { steps: planAdoption(record), partial: false, findings, loss: undefined }), record };
}

/** The record stays `proposed` to the end, so a failure drops it, and no half-adopted cluster is ever planned for. */
export async function adopt(job: Job): Promise<void> {
  const { session, world } = job;
  if (session.record.stage !== "proposed") return;
  await runSteps(job, planAdoption(session.record), world.perform);
  const observed = await world.observe(callOf(job));
  await world.preflight(observed, callOf(job));
  const seen = seenNow(session.record, observed);
  await accept(job, (record) => ({ ...record, stage: "built", seen }));
}
