import { problemOf } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { Draft } from "../file/draft.ts";
import { specAsFile } from "../file/write.ts";
import { fileFlag, nameFlag } from "../flags.ts";

export class Convert extends QuorateCommand {
  static override summary = "Convert a kind or k3d file to a Quorate cluster file, and print it. It needs no daemon.";
  static override description =
    "Settings that Quorate handles differently get a warning on standard error. An unsupported setting makes it exit 2, but the rest is still printed, for you to finish.";
  static override examples = ["quorate convert -f kind.yaml > cluster.yaml", "quorate convert -f k3d.yaml --name demo"];
  static override flags = { file: fileFlag({ required: true }), name: nameFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Convert);
    const draft = await Draft.read(flags.file, { name: flags.name });
    const { notes } = draft;
    try {
      const spec = await draft.check("new");
      this.print({ spec, notes }, specAsFile(spec));
    } catch (error) {
      // `notes` is set only for a kind or k3d file, whose partial translation is still worth printing.
      if (!draft.file?.notes) throw error;
      this.printText(specAsFile(draft.value));
      this.fail(problemOf(error), { spec: draft.value, notes });
    }
  }
}
