import { writeFile } from "node:fs/promises";
import {
  countOf,
  DEFAULT_DRIVER,
  DEFAULT_NETWORK,
  type DriverSchemas,
  describeDriver,
  errnoOf,
  fileFault,
  refusal,
} from "@quorate/sdk/internal";
import { Document, isMap, stringify } from "yaml";
import { QuorateCommand } from "../command.ts";
import { Draft } from "../file/draft.ts";
import { optionalArg, outputFlag, shapeFlags } from "../flags.ts";
import { chooseDriver } from "../third-party.ts";

const HEAD = " Create it with `quorate apply -f FILE`. `quorate schema` describes every key.";
const MORE = {
  api: { sans: ["k8s.example.com"] },
  network: { podCIDR: DEFAULT_NETWORK.podCIDR, serviceCIDR: DEFAULT_NETWORK.serviceCIDR },
  manifests: ["addons.yaml"],
  protect: true,
  autoRepair: true,
  snapshots: { every: "6h", keep: 10 },
};

const keysOf = (driver: DriverSchemas): string =>
  Object.entries((describeDriver(driver).settings.properties ?? {}) as Record<string, { description?: string }>)
    .map(([key, { description = "" }]) => ` ${key}: ${description}`.trimEnd())
    .join("\n");

export class Init extends QuorateCommand {
  static override summary = "Print a cluster file to start from, with three servers.";
  static override examples = [
    "quorate init demo > cluster.yaml",
    "quorate init demo --servers 5 --agents 2 --output cluster.yaml",
  ];
  static override args = { name: optionalArg("The cluster's name. The default is `demo`.") };
  static override flags = {
    output: outputFlag({ summary: "Write to this new file." }),
    ...shapeFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Init);
    const { driver = DEFAULT_DRIVER } = flags;
    const chosen = (await chooseDriver(driver)).driver;
    const borrows = chosen?.supplies === "borrowed";
    const overrides = {
      ...flags,
      driver: borrows ? undefined : flags.driver,
      name: args.name ?? "demo",
      servers: flags.servers ?? "3",
      agents: flags.agents ?? "0",
    };
    const counted = await new Draft(undefined, overrides).check("new");
    const hosts = (role: "servers" | "agents") =>
      Array.from({ length: countOf(counted[role]) }, (_, index) => ({
        machine: { host: `${role.slice(0, -1)}${index + 1}.example.com` },
      }));
    const spec = {
      apiVersion: "quorate/v1",
      ...counted,
      ...(borrows && { driver, servers: hosts("servers"), agents: hosts("agents") }),
    };
    const document = new Document(spec);
    document.commentBefore = HEAD;
    const settings = document.get("driver");
    if (chosen && isMap(settings)) settings.comment = keysOf(chosen);
    document.comment = stringify(Object.fromEntries(Object.entries(MORE).filter(([key]) => !(key in spec))))
      .trimEnd()
      .replace(/^/gm, " ");

    const path = flags.output;
    if (path === undefined) return this.print(spec, String(document));
    await writeFile(path, String(document), { flag: "wx" }).catch((error: unknown) => {
      throw refusal(
        "unwritable-file",
        errnoOf(error) === "EEXIST" ? `${path} exists already` : `Cannot write ${path}: ${fileFault(error)}`,
        "Choose another file with --output.",
      );
    });
    this.print({ path }, `Wrote ${path}.`);
  }
}
