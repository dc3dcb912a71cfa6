// Translates the kind and k3d flags that do not map straight to one key of the spec.
import { isMapping } from "@quorate/sdk/internal";
import { addPort, addVolume } from "./docker-syntax.ts";
import { isK3s, setImage } from "./image.ts";
import { addK3sArgument } from "./k3s.ts";
import { splitFilters } from "./node-filters.ts";
import { type Mapping, Translation } from "./translation.ts";

export interface CompatFlags {
  readonly "api-port"?: string;
  readonly image?: string;
  readonly port?: readonly string[];
  readonly volume?: readonly string[];
  readonly "k3s-arg"?: readonly string[];
}

export function withCompatFlags(spec: Mapping, flags: CompatFlags): Translation {
  // A copy in which no two nodes share a value, as they do through a YAML alias.
  const to = new Translation(JSON.parse(JSON.stringify(spec)));
  const [port, address] = flags["api-port"]?.split(":").reverse() ?? [];
  if (isMapping(spec.api ?? {})) to.set(["api", "port"], port === "random" ? undefined : port, ["--api-port"]);
  to.noteApiAddress(address, ["--api-port"]);
  if (flags.image && isK3s(flags.image)) {
    to.merge(["driver"], { image: null }, ["--image"]);
    setImage(to, flags.image, ["--image"]);
  }
  for (const flag of flags["k3s-arg"] ?? [])
    to.attempt(["--k3s-arg"], (from) => addK3sArgument(to, ...splitFilters(flag), from));
  for (const flag of flags.port ?? []) to.attempt(["--port"], (from) => addPort(to, ...splitFilters(flag), from));
  for (const flag of flags.volume ?? []) to.attempt(["--volume"], (from) => addVolume(to, ...splitFilters(flag), from));
  return to;
}
