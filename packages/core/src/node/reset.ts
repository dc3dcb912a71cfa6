// Removes Kubernetes from a host that the user supplied.
import { type Call, failure, messageOf } from "@quorate/sdk/internal";
import { rejoinsOnSameHost } from "../cluster/membership.ts";
import { nodesIn } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";
import { change, etcdDataFolder, script } from "../session/shell.ts";
import clearNetworkScript from "./clear-network.sh";
import etcdAccountScript from "./etcd-account.sh";
import { PROXY_DROP_IN } from "./proxy.ts";
import resetScript from "./reset.sh";
import uninstallScript from "./uninstall.sh";

const FUNCTIONS = clearNetworkScript + etcdAccountScript;
export const UNINSTALL = FUNCTIONS + uninstallScript;

export async function resetHost(session: Session, name: string, call: Call): Promise<void> {
  const { record } = session;
  const node = nodesIn(record).find((each) => each.name === name);
  const rejoins = node && record.stage !== "deleting" && rejoinsOnSameHost(record, node) ? record.id : "";
  const command = node?.handBuilt
    ? script("Resetting", FUNCTIONS + resetScript, etcdDataFolder(record.spec), PROXY_DROP_IN, rejoins)
    : script("Uninstalling", UNINSTALL);
  await change(session, name, command, call);
  await session.fleet.release([name], call);
}

/** Resets and releases every reachable host, and then fails if any host is left. */
export async function resetAllHosts(session: Session, call: Call): Promise<void> {
  await session.listMachines(call);
  const outcomes = nodesIn(session.record).map(async ({ name }) => {
    if (!session.machines.has(name)) return [];
    if (!session.isRunning(name)) return [`${name} (${session.machine(name).why})`];
    return resetHost(session, name, call).then(
      () => [],
      (error: unknown) => [`${name} (${messageOf(error)})`],
    );
  });
  const left = (await Promise.all(outcomes)).flat();
  call.signal.throwIfAborted();
  if (left.length === 0) return;
  throw failure(
    "not-released",
    `These hosts were not released: ${left.join(", ")}`,
    `If they are gone for good, run \`quorate forget ${session.record.name}\`.`,
  );
}
