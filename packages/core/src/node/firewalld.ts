// What firewalld must be told. Its rules are in a table of its own, which rejects what Quorate's have accepted. No I/O.
import { isCidr, overlaps, type Problem, prefixOf, problem, rangeOf, rangesIn } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { HostFacts } from "./host-facts.ts";

/** By name or number, among a zone's protocols or services, or in a rich rule. */
const VRRP = /\bvrrp\b|^protocols:.* 112\b|protocol value="112"/;

/** A zone or a policy that is in use. */
interface Entry {
  readonly name: string;
  readonly isDefault: boolean;
  readonly lines: readonly string[];
}

/** Reads the output of `firewall-cmd --list-all-zones` and `--list-all-policies`, without its indentation. */
function activeEntries(lines: readonly string[]): Entry[] {
  return lines
    .join("\n")
    .split("\n\n")
    .flatMap((paragraph) => {
      const [title = "", ...lines] = paragraph.trim().split("\n");
      const [, name, state = ""] = title.match(/^(\S+) \((.*(?:default|active).*)\)$/) ?? [];
      return name ? [{ name, isDefault: state.includes("default"), lines }] : [];
    });
}

const valuesOf = ({ lines }: Entry, key: string): string[] =>
  lines.flatMap((line) => (line.startsWith(`${key}: `) ? line.split(" ").slice(1) : []));

/** A source may also be a hardware address or an ipset. */
const sourcesOf = (zone: Entry): string[] =>
  valuesOf(zone, "sources")
    .map((source) => (source.includes("/") ? source : rangeOf(source)))
    .filter(isCidr);

export const firewallCommands = (options: readonly string[]): string =>
  [...options.map((option) => `firewall-cmd --permanent ${option}`), "firewall-cmd --reload"].join(" && ");

export const runsFirewalld = ({ facts }: HostFacts): boolean => facts("firewalld").length > 0;

/** The options of `firewall-cmd` that pods still need: a zone that accepts from them, and a way from other nodes to them. */
function forPods(accepting: readonly Entry[], trustsNodes: boolean, { spec }: ClusterRecord): string[] {
  const { podCIDR, tunnel, cni } = spec.network;
  if (cni === "none" || accepting.some(({ isDefault }) => isDefault)) return [];
  const ranges = rangesIn(podCIDR);
  const covers = (entry: Entry, range: string): boolean =>
    sourcesOf(entry).some((source) => overlaps(source, range) && prefixOf(source) <= prefixOf(range));
  const found = accepting.find((entry) => ranges.some((range) => covers(entry, range)));
  const zone = found?.name ?? "pods";
  const hasPolicy = accepting.some((entry) => valuesOf(entry, "egress-zones").includes(zone));
  const newZone = ["--new-zone=pods", "--zone=pods --set-target=ACCEPT"];
  const lacking = ranges.filter((range) => !(found && covers(found, range)));
  const sources = lacking.map((range) => `--zone=${zone} --change-source=${range}`);
  const settings = ["--add-ingress-zone=ANY", `--add-egress-zone=${zone}`, "--set-target=ACCEPT"];
  const newPolicy = ["--new-policy=to-pods", ...settings.map((setting) => `--policy=to-pods ${setting}`)];
  // In the tunnel, a node's own packets bear an address of its pods' range.
  return [...(found ? [] : newZone), ...sources, ...(hasPolicy || trustsNodes || tunnel === "always" ? [] : newPolicy)];
}

export function* firewalldProblems(host: HostFacts, subnet: string, record: ClusterRecord): Generator<Problem> {
  if (!runsFirewalld(host)) return;
  const entries = activeEntries(host.facts("firewalld"));
  const accepting = entries.filter((entry) => valuesOf(entry, "target").includes("ACCEPT"));
  const trustsNodes = accepting.some(
    (zone) =>
      zone.isDefault ||
      valuesOf(zone, "interfaces").some((name) => host.facts("link").includes(`${subnet} ${name}`)) ||
      sourcesOf(zone).some((source) => overlaps(source, subnet)),
  );
  const pods = forPods(accepting, trustsNodes, record);
  const passesVrrp = trustsNodes || entries.some(({ lines }) => lines.some((line) => VRRP.test(line)));
  const vrrp = record.spec.api?.vip && host.node.role === "server" && !passesVrrp ? ["--add-protocol=vrrp"] : [];
  const rejected = [
    ...(pods.length > 0 ? ["pods' traffic"] : []),
    ...(vrrp.length > 0 ? ["VRRP, which api.vip needs"] : []),
  ];
  if (rejected.length > 0)
    yield problem(
      "host-network",
      `${host.node.name}'s firewalld would reject ${rejected.join(" and ")}`,
      `Run on it, as root: ${firewallCommands([...pods, ...vrrp])}`,
    );
}
