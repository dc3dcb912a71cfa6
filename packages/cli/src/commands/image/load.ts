import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { abortable, clusterName, problem, refusal, within } from "@quorate/sdk/internal";
import { EXIT } from "../../command.ts";
import { nameArg, optionalArg, repeatedFlag, timeoutFlag } from "../../flags.ts";
import { type Destination, type LoadResult, loadOnto } from "../../image/load.ts";
import { sourceOf } from "../../image/sources.ts";
import { NodeCommand } from "../../node/command.ts";
import { plural, tell } from "../../render/terminal.ts";

const WITHIN_MS = 60 * 60_000;

function describeLoads(nodes: readonly LoadResult[]): string {
  const images = new Set(nodes.flatMap(({ loaded, skipped }) => [...loaded, ...skipped]));
  const count = (how: "loaded" | "skipped", image: string): number =>
    nodes.filter((node) => node[how].includes(image)).length;
  return [...images]
    .map(
      (image) =>
        `${image}: loaded onto ${plural(count("loaded", image), "node")}, and already on ${count("skipped", image)}`,
    )
    .join("\n");
}

export class ImageLoad extends NodeCommand {
  static override summary = "Put images from Docker, or from archives, on all nodes at once.";
  static override description =
    "Nodes that already have an image are skipped. Nodes that join later get it too, unless --node is given. Kubernetes pulls the tag `latest` anyway, unless the pod says `imagePullPolicy: IfNotPresent`.";
  static override usage = "image load [NAME] IMAGE_OR_ARCHIVE...";
  static override examples = [
    "quorate image load demo app:dev",
    "quorate image load demo images.tar.gz --node agent-1",
  ];
  static override strict = false;
  static override args = {
    name: nameArg,
    image: optionalArg("An image in Docker, or a file from `docker save` or an OCI builder."),
  };
  static override flags = {
    node: repeatedFlag({ summary: "Only this node. Repeat it for each.", helpValue: "NODE", delimiter: "," }),
    timeout: timeoutFlag({ summary: "Fail after this long. The default is an hour." }),
  };

  async run(): Promise<void> {
    const { args, argv, flags } = await this.parse(ImageLoad);
    const [name, ...images] = await this.nameAndImages(args.name, argv.slice(1).map(String));
    if (images.length === 0) throw refusal("usage", "Name an image", `For example: quorate image load ${name} app:dev`);
    const names = flags.node ?? (await this.nodeNames(name));
    const scratch = mkdtempSync(join(tmpdir(), "quorate-images-"));
    process
      .once("exit", () => rmSync(scratch, { recursive: true, force: true }))
      .once("SIGINT", () => process.exit(EXIT.interrupted));
    const given = [...new Set(images)];
    const [client, machines] = [await this.daemon(), await this.machines(name)];
    const nodes = await within(flags.timeout ?? WITHIN_MS, undefined, async (signal) => {
      const sources = await Promise.all(given.map((each, at) => sourceOf(each, join(scratch, `${at}.tar`), signal)));
      const destination: Destination = {
        ...machines,
        importOnto: (batch, archive) => abortable(client.importImages(name, batch, archive), signal),
        loadedAt: flags.node ? undefined : Date.now(),
      };
      return loadOnto(destination, [...new Set(names)], sources, { signal, progress: tell });
    });
    const findings = nodes.flatMap(({ node, error }) => (error ? { path: node, message: error } : []));
    if (findings.length === 0) return this.print({ nodes }, describeLoads(nodes));
    this.printText(describeLoads(nodes));
    const hint = `If a node is stopped, run \`quorate start ${name}\`. Then load the images again: nodes that have them are skipped.`;
    const message = `${findings.length} of ${plural(nodes.length, "node")} did not get every image`;
    this.fail({ ...problem("image-not-loaded", message, hint), findings }, { nodes });
  }

  /** The first argument is an image if it is not a valid cluster name, or is alone and names no cluster. */
  private async nameAndImages(first: string, rest: readonly string[]): Promise<[string, ...string[]]> {
    const isName = rest.length > 0 ? clusterName.safeParse(first).success : await this.summaryOf(first);
    return isName ? [first, ...rest] : [await this.onlyCluster(), first, ...rest];
  }
}
