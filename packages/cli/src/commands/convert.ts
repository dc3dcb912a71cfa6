import { Flags } from "@oclif/core";
import { problemOf } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { Draft } from "../file/draft.ts";
import { readClusterFile } from "../file/read.ts";
import { specAsFile } from "../file/write.ts";
import { FILE_FLAG, nameFlag } from "../flags.ts";

export class Convert extends QuorateCommand {
  static override summary = "Print a kind or k3d file as Quorate's. It needs no daemon.";
  static override description =
    "What is done otherwise here is named on standard error. So is what cannot be honoured, and the exit status is then 2: the rest is still printed, for you to finish.";
  static override examples = ["quorate convert -f kind.yaml > cluster.yaml", "quorate convert -f k3d.yaml --name demo"];
  static override flags = { file: Flags.string({ ...FILE_FLAG, required: true }), name: nameFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Convert);
    const file = await readClusterFile(flags.file);
    const draft = new Draft(file, { name: flags.name });
    const { notes } = draft;
    try {
      const spec = await draft.check("new");
      this.print({ spec, notes }, specAsFile(spec));
    } catch (error) {
      // `notes` is set only for a kind or k3d file, whose partial translation is still worth printing.
      if (!file.notes) throw error;
      if (!this.json) this.print(undefined, specAsFile(draft.value));
      this.fail(problemOf(error), { spec: draft.value, notes });
    }
  }
}
