// Kubernetes off a borrowed host again.
import { type Call, failure, messageOf } from "@quorate/sdk/internal";
import { nodesIn } from "../cluster/record.ts";
import type { Session } from "../machine/session.ts";
import { change, etcdDataFolder, script } from "../machine/shell.ts";
import resetScript from "./reset.sh";
import uninstallScript from "./uninstall.sh";

export async function giveBack(session: Session, node: string, call: Call): Promise<void> {
  const { nodes, spec } = session.record;
  const command = nodes.some(({ name, handBuilt }) => name === node && handBuilt)
    ? script("Resetting", resetScript, etcdDataFolder(spec))
    : script("Uninstalling", uninstallScript);
  await change(session, node, command, call);
  await session.fleet.release([node], call);
}

/** Gives back every host that answers, and then fails for those that do not. */
export async function giveAllBack(session: Session, call: Call): Promise<void> {
  await session.listMachines(call);
  const outcomes = nodesIn(session.record).map(async ({ name }) => {
    if (!session.machines.has(name)) return [];
    if (!session.isRunning(name)) return [`${name} (${session.machine(name).why})`];
    return giveBack(session, name, call).then(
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
