// The kubeadm phases that create objects in the cluster. They change no machine, so they take no lock on one.

import { type Call, type Invocation, run, waitFor } from "@quorate/sdk/internal";
import { ifNotFound } from "../clients/kube/client.ts";
import { assertDnsPodsReady, DnsNotReady } from "../clients/kube/dns-pods.ts";
import { applyManifests, parseManifests } from "../clients/kube/manifests.ts";
import { COREDNS, changePods, KUBE_PROXY } from "../clients/kube/workloads.ts";
import type { Manifest } from "../cluster/content.ts";
import { partInstalled } from "../cluster/transitions/setup.ts";
import { assertDnsAnswers } from "../observe/services.ts";
import { lastError } from "../session/components.ts";
import type { Session } from "../session/session.ts";
import { exec } from "../session/shell.ts";
import { clusterWideConfig, TOKEN_DESCRIPTION } from "./config.ts";
import type { Mapping } from "./differences.ts";
import { hostEntriesOn, withHostZones } from "./host-name.ts";
import { findAltered, type Phase } from "./objects.ts";
import { CONFIG } from "./paths.ts";

const SECRETS = "/api/v1/namespaces/kube-system/secrets";

const PHASES: Readonly<Record<Phase, readonly string[]>> = {
  configuration: ["upload-config", "all"],
  "join rules": ["bootstrap-token", "--skip-token-print"],
  "kube-proxy": ["addon", "kube-proxy"],
  dns: ["addon", "coredns"],
};

/** The `bootstrap-token` phase is needed for its RBAC rules, but always creates a token too. This deletes it. */
async function removeToken(session: Session, signal: AbortSignal): Promise<void> {
  const kube = await session.anyKube(signal);
  type Secret = { metadata: { name: string }; data: { description?: string } };
  const { items } = await kube.get<{ items: Secret[] }>(
    `${SECRETS}?fieldSelector=type%3Dbootstrap.kubernetes.io%2Ftoken`,
    signal,
  );
  for (const { metadata, data } of items) {
    if (Buffer.from(data.description ?? "", "base64").toString() !== TOKEN_DESCRIPTION) continue;
    await kube.send({ method: "DELETE", path: `${SECRETS}/${metadata.name}` }, signal).catch(ifNotFound);
  }
}

function phase(part: Phase, ...flags: string[]): Invocation {
  const argv = ["kubeadm", "init", "phase", ...PHASES[part]];
  return { purpose: argv.join(" "), argv: [...argv, "--config", CONFIG, ...flags] };
}

/** Safe to repeat. `init` is laid over kubeadm's InitConfiguration. */
export async function runPhase(session: Session, part: Phase, call: Call, init?: Mapping): Promise<void> {
  const server = await session.readyServer(call.signal);
  const input = clusterWideConfig(session.record, server, session.machine(server), init);
  // kubeadm takes the last of a repeated flag.
  await run(session.fleet, server, { ...phase(part, "--config", "/dev/stdin"), input }, call);
  if (part === "join rules") await removeToken(session, call.signal);
}

/** The manifests that the phase would apply. The Deployment comes last, so that what its pods need exists. */
async function manifestsOf(session: Session, server: string, part: Phase, call: Call): Promise<Manifest[]> {
  const printed = await exec(session, server, phase(part, "--print-manifest"), call);
  // Before the first manifest, kubeadm prints what it has patched, and a `---` with no newline.
  const manifests = parseManifests(part, printed.slice(printed.indexOf("apiVersion:")));
  return manifests.toSorted((a, b) => Number(a.kind === "Deployment") - Number(b.kind === "Deployment"));
}

/** CoreDNS must have the hosts' names when it starts, since it would take a minute or two to notice a change. */
async function installDns(session: Session, call: Call): Promise<void> {
  const server = await session.readyServer(call.signal);
  const hosts = await hostEntriesOn(session, server, call);
  if (hosts.length === 0) return runPhase(session, "dns", call);
  const manifests = (await manifestsOf(session, server, "dns", call)).map((each) => withHostZones(each, hosts));
  await applyManifests(() => session.anyKube(call.signal), manifests, call);
}

/** Restores only the missing or disabled objects, since kubeadm's phase would overwrite the user's tuning. */
async function restoreAddon(session: Session, part: "dns" | "kube-proxy", call: Call): Promise<void> {
  const server = await session.readyServer(call.signal);
  const kube = session.kube(server);
  const answers = await assertDnsAnswers(session, server, call).then(
    () => true,
    () => false,
  );
  const altered = await findAltered(kube, part, answers, call.signal);
  for (const { what } of altered) call.progress(what);
  const hosts = part === "dns" ? await hostEntriesOn(session, server, call) : [];
  const manifests = (await manifestsOf(session, server, part, call))
    .filter(({ kind, name }) => altered.some((each) => each.kind === kind && each.name === name))
    .map((each) => withHostZones(each, hosts));
  await applyManifests(() => session.anyKube(call.signal), manifests, call);
  // The pods' tokens belonged to the deleted ServiceAccount, so the pods must restart.
  const template = { metadata: { annotations: { "quorate/restored": session.record.operation.id } } };
  if (altered.some(({ kind }) => kind === "ServiceAccount"))
    await changePods(kube, part === "dns" ? COREDNS : KUBE_PROXY, template, call.signal);
}

/** Installs a component, or restores its missing objects if it was installed before. */
export async function install(session: Session, part: Phase, call: Call): Promise<void> {
  const again = session.record.installed.includes(part);
  if (again && (part === "dns" || part === "kube-proxy")) return restoreAddon(session, part, call);
  await (part === "dns" ? installDns(session, call) : runPhase(session, part, call));
  if (!again) await session.commit(partInstalled(part));
}

export function awaitDnsPods(session: Session, call: Call): Promise<void> {
  let lateNode: string | undefined;
  const probe = async (): Promise<void> =>
    assertDnsPodsReady(await session.anyKube(call.signal), call.signal).catch((error: unknown) => {
      lateNode = error instanceof DnsNotReady ? error.node : undefined;
      throw error;
    });
  const explain = async (signal: AbortSignal): Promise<string | undefined> =>
    lateNode && lastError(session, lateNode, "coredns", signal);
  return waitFor("CoreDNS", call, probe, { everyMs: 200 * session.timeoutScale, explain });
}
