import { countOf, untestedNote } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { Draft } from "../file/draft.ts";
import { allowEvenFlag, fileFlag } from "../flags.ts";
import { endOfLifeWarning } from "../render/status.ts";
import { plural, tell } from "../render/terminal.ts";

export class Validate extends QuorateCommand {
  static override summary = "Check a cluster file, and report every error with its line. It needs no daemon.";
  static override examples = ["quorate validate -f cluster.yaml", "quorate init | quorate validate -f -"];
  static override flags = { file: fileFlag({ required: true }), ...allowEvenFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Validate);
    const draft = await Draft.read(flags.file, flags);
    const spec = await draft.check("new");
    for (const note of untestedNote(spec.kubernetes?.version)) tell(`Warning: ${note}`);
    const outdated = endOfLifeWarning(spec.kubernetes?.version);
    if (outdated) tell(outdated);
    const nodes = `${plural(countOf(spec.servers ?? 1), "server")} and ${plural(countOf(spec.agents), "agent")}`;
    this.print({ valid: true, spec, notes: draft.notes }, `${draft.file?.name} is valid: ${spec.name}, with ${nodes}.`);
  }
}
