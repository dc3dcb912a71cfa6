// Installs Kubernetes and containerd on a machine that has neither.

import { createReadStream } from "node:fs";
import { type Call, CTR, capture, failure, installFiles, ProblemError } from "@quorate/sdk/internal";
import { hasIpv6 } from "../cluster/addresses.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { addressPinned } from "../cluster/transitions/nodes.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import type { Bundle, Bundles } from "./bundles.ts";
import { architectureProblems, bundleProblems, softwareProblems } from "./host-checks.ts";
import { architectureOf, type HostFacts, readHostFacts } from "./host-facts.ts";
import importScript from "./import-images.sh";
import installScript from "./install.sh";
import { LIMITS_FILE, prepareKernel } from "./kernel.ts";
import { iptablesProblems } from "./network-checks.ts";
import { ownedPaths } from "./paths.ts";
import { useOwnPrograms } from "./rejoin.ts";
import rememberScript from "./remember.sh";
import { UNINSTALL } from "./reset.ts";
import { CONTAINERD_UNIT, KUBELET_UNIT } from "./units.ts";
import unpackScript from "./unpack.sh";

const REPORT_EVERY_MS = 5000;

/** Call before writing to these paths: records their state, and installs the uninstall script that restores it. */
export async function recordPaths(session: Session, node: string, paths: readonly string[], call: Call): Promise<void> {
  const uninstall = { path: "/etc/quorate/uninstall", content: UNINSTALL, mode: 0o700 };
  const recording = script("Recording existing files", rememberScript, ...paths);
  await change(session, node, await installFiles([uninstall], recording), call);
}

/** Copies the spec's `files` to the node. */
export async function copyFiles(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { name, role } = node;
  const sources = await session.sources(call);
  const [files, digest] = [sources.files[role], sources.digests.files[role]];
  if (files.length === 0) return;
  const paths = files.map(({ path }) => path);
  if (session.record.borrowed && !node.handBuilt) await recordPaths(session, name, paths, call);
  await change(session, name, { ...(await installFiles(files)), mark: "files", digest }, call);
}

export async function upload(session: Session, node: string, { path, manifest }: Bundle, call: Call): Promise<void> {
  const sums = manifest.files.map((file) => `${file.sha256}  ${file.path}`).join("\n");
  if ((await capture(session.fleet, node, script("", unpackScript, "check", sums), call)).exitCode === 0)
    return call.progress("has the bundle already");
  const input = createReadStream(path, { highWaterMark: 256 * 1024 });
  const total = manifest.files.reduce((sum, { size }) => sum + size, 0);
  const reporting = setInterval(
    () => call.progress(`uploading: ${(input.bytesRead / 1e6).toFixed(0)} of ${(total / 1e6).toFixed(0)} MB`),
    REPORT_EVERY_MS,
  );
  try {
    await change(session, node, { ...script(`Unpacking ${path}`, unpackScript, "receive", sums), input }, call);
  } finally {
    clearInterval(reporting);
    input.destroy();
  }
}

/** Picks the host's bundle and checks it, since preflight cannot check a machine that the driver has yet to create. */
export async function bundleFor(session: Session, host: HostFacts, bundles: Bundles, call: Call): Promise<Bundle> {
  const arch = architectureOf(host.facts("machine")[0]);
  if (!arch) throw failure("host-unfit", `${host.node.name} is neither amd64 nor arm64`);
  const [lacking] = session.record.bare ? [...softwareProblems(host), ...iptablesProblems(host, session.record)] : [];
  if (lacking) throw new ProblemError(lacking);
  const bundle = await bundles.for(session.record.spec, arch, call);
  const [mismatch] = [...architectureProblems(bundle, host), ...bundleProblems(bundle, session.record)];
  if (mismatch) throw new ProblemError(mismatch);
  return bundle;
}

export async function installBundle(session: Session, node: ClusterNode, bundles: Bundles, call: Call): Promise<void> {
  const { name, role } = node;
  const { spec } = session.record;
  const host = await readHostFacts(session, node, call);
  if (host.rejoins) return useOwnPrograms(session, node, call);
  const bundle = await bundleFor(session, host, bundles, call);
  const { address, ipv6Address, isolation } = session.machine(name);
  await session.commit(addressPinned(name, address, hasIpv6(spec) ? ipv6Address : undefined));
  await recordPaths(session, name, [...ownedPaths(spec, role), LIMITS_FILE], call);
  await change(session, name, prepareKernel(isolation), call);

  await upload(session, name, bundle, call);
  await change(session, name, await installFiles([CONTAINERD_UNIT, KUBELET_UNIT]), call);
  const install = script("Installing the bundle", installScript + CTR + importScript, String(isolation !== "none"));
  await change(session, name, { ...install, mark: "bundle" }, call);
}
