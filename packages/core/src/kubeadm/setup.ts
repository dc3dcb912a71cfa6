// Restores what Quorate set up on a machine. None of it needs the API, which may be down for lack of that setup.
import type { Call } from "@quorate/sdk/internal";
import { canRoute, driftIn } from "../cluster/drift.ts";
import type { Mark } from "../cluster/observation.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { configureBalancer } from "../endpoint/balancer.ts";
import { bypassBalancer } from "../endpoint/endpoint.ts";
import type { Bundles } from "../node/bundles.ts";
import { copyFiles } from "../node/install.ts";
import { routePods } from "../node/pod-network.ts";
import { setProxy } from "../node/proxy.ts";
import { setRegistries } from "../node/registries.ts";
import { installBinaries, stageBundle } from "../node/upgrade.ts";
import type { Session } from "../session/session.ts";
import { change, componentsOn, readFacts, script } from "../session/shell.ts";
import { finish, issueCertificates, prepare, startKubelet } from "./node.ts";
import { CONFIG } from "./paths.ts";
import restoreManifestsScript from "./restore-manifests.sh";
import { useOwnApi } from "./server.ts";

/** The setup steps, keyed by the mark that each leaves. */
const stepsOn = (session: Session, node: ClusterNode, call: Call) =>
  ({
    proxy: () => setProxy(session, node.name, call),
    files: () => copyFiles(session, node, call),
    registries: () => setRegistries(session, node.name, call),
    balancer: () => configureBalancer(session, node, call),
    network: () => routePods(session, node.name, call),
  }) satisfies Partial<Record<Mark, () => Promise<void>>>;

function restoreManifests(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const components = componentsOn(session.record.spec, node);
  return change(session, node.name, script("Writing manifests", restoreManifestsScript, CONFIG, ...components), call);
}

/** For a machine that has lost all but its data. The mark `emptied` tells it from a joining node until this ends. */
async function reprovision(session: Session, node: ClusterNode, bundles: Bundles, call: Call): Promise<void> {
  const { record } = session;
  const { name, role } = node;
  const sources = await session.sources(call);
  const steps = stepsOn(session, node, call);
  // The kubelet has its configuration in /var, and so is running already.
  await change(session, name, { argv: ["systemctl", "stop", "kubelet"], mark: "emptied" }, call);
  if (record.platform?.upgraded) {
    await stageBundle(session, node, bundles, call);
    await installBinaries(session, name, call);
  }
  if (record.spec.proxy) await steps.proxy();
  if (sources.digests.registries) await steps.registries();
  await steps.files();
  await steps.balancer();
  await issueCertificates(session, node, call);
  await prepare(session, node, call);
  if (record.spec.network.cni !== "none" && canRoute(record, (each) => session.machines.get(each)?.address))
    await steps.network();
  if (role === "server") {
    await useOwnApi(session, name, call);
    if (record.shortcut) await bypassBalancer(session, name, call);
    await restoreManifests(session, node, call);
  }
  await startKubelet(session, node, call);
  await finish(session, node, call);
  await change(session, name, { argv: ["rm", "/etc/quorate/marks/emptied"] }, call);
}

/** Changes nothing on a machine that has not drifted. */
export async function restoreSetup(session: Session, node: ClusterNode, bundles: Bundles, call: Call): Promise<void> {
  const facts = await readFacts(session, node.name, call);
  const drift = driftIn(session.record, node, facts, (name) => session.machines.get(name)?.address);
  const parts = new Set<string>(drift.map(({ part }) => part));
  for (const what of new Set(drift.map((each) => each.what))) call.progress(what);
  if (parts.has("everything")) return reprovision(session, node, bundles, call);
  for (const [part, redo] of Object.entries(stepsOn(session, node, call))) {
    if (!parts.has(part)) continue;
    // Read the user's files before resetting the mark, so that an unreadable file changes nothing.
    await session.sources(call);
    // A step is skipped while its mark holds the wanted digest, so overwrite the mark.
    await change(session, node.name, { argv: ["true"], mark: part as Mark, digest: "stale" }, call);
    await redo();
  }
  if (parts.has("kubelet"))
    await change(session, node.name, { argv: ["systemctl", "enable", "--now", "kubelet"] }, call);
  if (parts.has("manifests")) await restoreManifests(session, node, call);
}
