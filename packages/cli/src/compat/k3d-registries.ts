import { resolve } from "node:path";
import { LOOPBACK } from "@quorate/sdk/internal";
import { readText } from "../file/text.ts";
import { leavesOf, mappingsIn } from "./fields.ts";
import type { K3dFile } from "./k3d-schema.ts";
import { addRegistrySetting } from "./mirrors.ts";
import type { Path, Translation } from "./translation.ts";

/** Not the usual 5000, on which macOS runs a service of its own. */
const USUAL_PORT = 5001;

type Registries = NonNullable<K3dFile["registries"]>;

function addLocal(
  { name, host, hostPort, image, proxy, volumes, enforcePortMatch }: NonNullable<Registries["create"]>,
  to: Translation,
): void {
  const from = (key: string): string[] => ["registries", "create", key];
  const given = hostPort && hostPort !== "random";
  const port = given ? hostPort : USUAL_PORT;
  const named = `its images are localhost:${port}/IMAGE, on this machine and in pods alike`;
  to.set(["localRegistry"], port, from("hostPort"));
  to.set(["driver", "registryImage"], image || undefined, from("image"));
  if (!given)
    to.note(from("hostPort"), `the registry gets the port ${port}, since a random one would change at each restart`);
  if (name) to.note(from("name"), `the registry has no name of its own: ${named}`);
  if (enforcePortMatch) to.note(from("enforcePortMatch"), `is not needed: ${named}`);
  if (host && host !== LOOPBACK)
    to.note(from("host"), `the registry has no authentication, so it listens on ${LOOPBACK} only`);
  if (volumes?.length)
    to.note(from("volumes"), "the registry has a volume of its own, which is deleted with the cluster");
  if (Object.values(proxy ?? {}).some(Boolean))
    to.refuse(
      from("proxy"),
      "the local registry cannot be a pull-through cache",
      "Run one yourself, and list it under `registries`, in `mirrors`.",
    );
}

/** `config` is inline YAML or, if it is a single line, a path from the current folder. */
async function addConfig(config: string, to: Translation, from: Path): Promise<void> {
  const text = config.includes("\n") ? config : await readText(resolve(config), config);
  for (const [keys, value] of mappingsIn(text).flatMap((each) => [...leavesOf(each)]))
    addRegistrySetting(to, keys, value, from);
}

export async function addRegistries(
  { registries: { create, use, config } = {} }: K3dFile,
  to: Translation,
): Promise<void> {
  if (create) addLocal(create, to);
  if (use?.length)
    to.refuse(
      ["registries", "use"],
      "Quorate cannot attach a k3d registry",
      "List it under `registries`, with the mirror http://host.quorate.internal:PORT.",
    );
  const from = ["registries", "config"];
  if (config) await addConfig(config, to, from).catch((error: unknown) => to.report(from, error));
}
