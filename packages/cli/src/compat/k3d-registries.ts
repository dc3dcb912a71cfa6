import { resolve } from "node:path";
import { REGISTRY_HOST, REGISTRY_PORT } from "@quorate/driver-docker/settings";
import { LOOPBACK } from "@quorate/sdk/internal";
import { readText } from "../file/text.ts";
import { leavesOf, mappingsIn } from "./fields.ts";
import type { K3dFile } from "./k3d-schema.ts";
import { addRegistrySetting, registriesIn, setFor } from "./mirrors.ts";
import type { Path, Translation } from "./translation.ts";

/** Not the usual 5000, on which macOS runs a service of its own. */
const USUAL_PORT = 5001;

type Registries = NonNullable<K3dFile["registries"]>;

function addLocal(
  { host, hostPort, image, proxy, volumes, enforcePortMatch }: NonNullable<Registries["create"]>,
  to: Translation,
): void {
  const from = (key: string): string[] => ["registries", "create", key];
  const given = hostPort && hostPort !== "random";
  const port = given ? hostPort : USUAL_PORT;
  to.set(["localRegistry"], port, from("hostPort"));
  to.set(["driver", "registryImage"], image || undefined, from("image"));
  if (!given)
    to.note(from("hostPort"), `the registry gets the port ${port}, since a random one would change at each restart`);
  if (enforcePortMatch)
    to.note(from("enforcePortMatch"), `is not needed: images are localhost:${port}/IMAGE, in pods too`);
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

/** Pods name an image by the registry's container, with either port. So may a mirror in `config`. */
function addLocalName(name: string, to: Translation): void {
  const from = ["registries", "create", "name"];
  const local = `http://${REGISTRY_HOST}:${REGISTRY_PORT}`;
  const hosts = new Set([to.get(["localRegistry"]), REGISTRY_PORT].map((port) => `${name.toLowerCase()}:${port}`));
  for (const { host, mirrors } of registriesIn(to))
    if (Array.isArray(mirrors) && mirrors.some((url) => hosts.has(String(url).split("/")[2] ?? "")))
      setFor(
        to,
        host,
        "mirrors",
        mirrors.map((url) => (hosts.has(String(url).split("/")[2] ?? "") ? local : url)),
        from,
      );
  for (const host of hosts) setFor(to, host, "mirrors", [local], from);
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
  cluster: string,
): Promise<void> {
  if (create) addLocal(create, to);
  if (use?.length)
    to.refuse(
      ["registries", "use"],
      "Quorate cannot attach a k3d registry",
      "In `registries.config`, give its name the mirror http://host.k3d.internal:PORT, with its port on this machine.",
    );
  const from = ["registries", "config"];
  if (config) await addConfig(config, to, from).catch((error: unknown) => to.report(from, error));
  if (create) addLocalName(create.name || `k3d-${cluster}-registry`, to);
}
