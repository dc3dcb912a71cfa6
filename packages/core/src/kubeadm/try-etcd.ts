// Tries a new etcd image with the flags that it will get, before any member is stopped for it.
import { type Call, ProblemError, problemOf } from "@quorate/sdk/internal";
import type { ClusterNode } from "../cluster/record-access.ts";
import { withLastEtcd } from "../cluster/rollout.ts";
import { stagedBinariesOf } from "../node/upgrade.ts";
import type { Session } from "../session/session.ts";
import { change } from "../session/shell.ts";
import { unpatchedConfig } from "./config.ts";
import { documentIn } from "./differences.ts";
import { wouldWrite } from "./dry-run.ts";
import { offlineEtcd } from "./offline-etcd.ts";
import tryScript from "./try-etcd.sh";

const HINT =
  "If it names a flag, change that under `kubeadm.clusterConfiguration.etcd.local.extraArgs`. etcd 3.7 has no --experimental-* flags.";

async function tryImage(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { record } = session;
  const config = unpatchedConfig(record, node, session.machine(node.name));
  const files = await wouldWrite(session, node.name, config, ["etcd local"], call, stagedBinariesOf(record));
  const pod = documentIn(files.get("etcd.yaml")) as { spec: { containers: [{ command: string[] }] } };
  // Only the kubelet can expand a variable.
  const flags = pod.spec.containers[0].command.slice(1).filter((flag) => !flag.includes("$("));
  const command = await offlineEtcd(session, call, "Trying etcd", tryScript, ...flags);
  await change(session, node.name, command, call).catch((error: unknown) => {
    const problem = problemOf(error);
    throw problem.code === "command-failed" ? new ProblemError({ ...problem, hint: HINT }) : error;
  });
}

/** Where etcd goes through a step, it tries both images. */
export async function tryEtcd(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { record } = session;
  await tryImage(session, node, call);
  if (record.roll?.lastEtcd) await session.drafting(withLastEtcd(record), (later) => tryImage(later, node, call));
}
