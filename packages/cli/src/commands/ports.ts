import { Flags } from "@oclif/core";
import { portName, refusal, type Spec } from "@quorate/sdk/internal";
import { Draft } from "../file/draft.ts";
import { nameArg, plannedFlags, portFlag, REPEATED } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";
import type { Plan } from "../render/plan.ts";
import { fittedTable } from "../render/table.ts";
import { joined } from "../render/terminal.ts";

function describePorts({ name, ports = [], localRegistry }: Spec): string {
  const rows = ports.map(({ address, port, protocol, target, on = "all" }) => [
    `${address}:${portName({ port, protocol })}`,
    String(target),
    [on].flat().join(", "),
  ]);
  return joined(
    "\n",
    rows.length > 0
      ? fittedTable([["PUBLISHED", "TARGET", "NODES"], ...rows])
      : `${name} publishes no port of its nodes.`,
    localRegistry && `Its registry is localhost:${localRegistry}.`,
  );
}

/**
 * Ports are changed by an apply, which would also apply edited manifests and do any other pending work. Publishing
 * changed ports takes one step, on no node, so any other step is such work.
 */
function assertOnlyPorts({ cluster, changes, steps }: Plan): void {
  const onlyPublishes = steps.length === 0 || (changes.length > 0 && steps.length === 1 && !steps[0]?.node);
  if (onlyPublishes && changes.every(({ path }) => /^ports\b/.test(path))) return;
  throw refusal(
    "unhealthy",
    `The ports of ${cluster} cannot be changed while it has other pending changes`,
    `\`quorate apply ${cluster} --dry-run\` lists them. Run \`quorate apply ${cluster}\` first, or \`quorate start ${cluster}\` if it is stopped.`,
  );
}

export class Ports extends PlannedCommand {
  static override summary = "List a cluster's published ports, or change them while it runs.";
  static override description =
    "No node is restarted. Connections to the published ports are cut, and those to the API are not. A later `apply -f` replaces the ports if its file has `ports`.";
  static override examples = [
    "quorate ports demo",
    "quorate ports demo --add 8443:443 --add 9090:30090@agent:0 --remove 8080 --yes",
  ];
  static override args = { name: nameArg };
  static override flags = {
    add: portFlag("Publish this port too."),
    remove: Flags.integer({ summary: "Stop publishing this port, for TCP and UDP.", helpValue: "PORT", ...REPEATED }),
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Ports);
    const { add, remove = [] } = flags;
    const stored = await this.storedSpec(args.name);
    const { ports = [], localRegistry } = stored;
    if (!add && remove.length === 0) return this.print({ ports, localRegistry }, describePorts(stored));

    const absent = remove.find((number) => !ports.some(({ port }) => port === number));
    if (absent !== undefined)
      throw refusal("not-found", `${args.name} does not publish ${absent}`, `See \`quorate ports ${args.name}\`.`);
    const value = { ...stored, ports: ports.filter(({ port }) => !remove.includes(port)) };
    const draft = new Draft(
      { name: "The command", folder: ".", value, findings: [], placeOf: () => ({}) },
      { port: add },
    );
    const spec = await draft.check("any");
    await this.runPlanned("apply", args.name, { spec }, { ...flags, draft, checkPlan: assertOnlyPorts });
  }
}
