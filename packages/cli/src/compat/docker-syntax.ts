// Ports and volumes as `docker run` takes them, with k3d's node filters.
import { resolve } from "node:path";
import { MOST_PORTS, quote } from "@quorate/sdk/internal";
import { isForManifests, nodePathFor } from "./k3s-paths.ts";
import { nodesFor, selectNodes } from "./node-filters.ts";
import { type Mapping, type Path, type Translation, untranslatable } from "./translation.ts";

const PORTS = /^(((?<address>[^:]*):)?(?<ports>\d+(-\d+)?)?:)?(?<targets>\d+(-\d+)?)(\/(?<protocol>\w+))?$/;

/** The port's `protocol`, unless it is the default. Throws if the port cannot be published. */
export function protocolOf(protocol: string, hasPort: boolean): { protocol?: "udp" } {
  if (!/^(tcp|udp)$/i.test(protocol))
    throw untranslatable(
      `Quorate publishes TCP and UDP, not ${protocol.toUpperCase()}`,
      "Send it to a node's address, which `quorate status` shows.",
    );
  if (!hasPort)
    throw untranslatable(
      "needs a port on this machine, since a random one would change at each restart",
      "Choose one, such as 8080.",
    );
  return /udp/i.test(protocol) ? { protocol: "udp" } : {};
}

function rangeIn(text: string): number[] {
  const [first = 0, last = first] = text.split("-").map(Number);
  if (last < first || last - first >= MOST_PORTS)
    throw untranslatable(`${text} is not a range of 1 to ${MOST_PORTS} ports`);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** `defaultAddress` is for a port that names none. Without it, Quorate's own default applies. */
export function addPort(
  to: Translation,
  text: string,
  filters: readonly string[] | undefined,
  from: Path,
  defaultAddress?: string,
): void {
  const { address: given, ports = "", targets, protocol = "tcp" } = text.match(PORTS)?.groups ?? {};
  const address = given || defaultAddress;
  if (!targets)
    throw untranslatable(`${quote(text)} is not [ADDRESS:]PORT:TARGET`, "For example, 8080:80. Addresses are IPv4.");
  const rest = { ...protocolOf(protocol, ports !== ""), ...(address && { address }) };
  const [outer, inner] = [rangeIn(ports), rangeIn(targets)];
  if (outer.length !== inner.length) throw untranslatable(`the ranges ${ports} and ${targets} differ in length`);
  const { nodes, group } = selectNodes(to, filters, true);
  const on = group ?? nodes.map((node) => to.nameOf(node));
  for (const [index, port] of outer.entries())
    to.add(["ports"], { port, target: inner[index], ...rest, ...(on !== "all" && { on }) }, from);
}

function optionOf(option: string): Mapping {
  if (option === "ro") return { readOnly: true };
  if (/^z$/i.test(option)) return { relabel: option };
  if (/^r?(private|slave|shared)$/.test(option)) return { propagation: option.replace(/^r?/, "r") };
  // The last three have long had no effect.
  if (/^(rw|cached|delegated|consistent)$/.test(option)) return {};
  throw untranslatable(
    `${quote(option)} is not an option of a mount`,
    "They are ro, rw, z, Z, rshared, rslave and rprivate.",
  );
}

function mountIn(text: string): Mapping & { path: string } {
  const [source = "", path = source, options = "rw", ...more] = text.split(":");
  if (source === "" || more.length > 0) throw untranslatable(`${quote(text)} is not SOURCE:PATH[:OPTIONS]`);
  const from = /^[./~]|\//.test(source)
    ? { source: source.startsWith("~") ? source : resolve(source) }
    : { volume: source };
  return Object.assign({ ...from, path }, ...options.split(",").map(optionOf));
}

export function addVolume(to: Translation, text: string, filters: readonly string[] | undefined, from: Path): void {
  const { nodes, group } = nodesFor(to, filters, from);
  const places = group === "all" ? [["driver"]] : nodes.map((node) => [...node, "machine"]);
  const mount = mountIn(text);
  if (mount.source && isForManifests(mount.path)) {
    to.add(["manifests"], mount.source, from);
    to.note(from, "is applied at each `quorate apply`, and is not watched");
    return;
  }
  const path = nodePathFor(mount.path);
  for (const place of places) to.add([...place, "mounts"], { ...mount, path }, from);
}
