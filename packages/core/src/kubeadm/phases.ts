// What kubeadm puts into the cluster itself. These change no machine, and so take no lock there.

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
import { TOKEN_DESCRIPTION } from "./config.ts";
import { hostAddressOn, withHostZone } from "./host-name.ts";
import { findAltered, type Phase } from "./objects.ts";
import { CONFIG } from "./paths.ts";

const SECRETS = "/api/v1/namespaces/kube-system/secrets";

const PHASES: Readonly<Record<Phase, readonly string[]>> = {
  configuration: ["upload-config", "all"],
  "join rules": ["bootstrap-token", "--skip-token-print"],
  "kube-proxy": ["addon", "kube-proxy"],
  dns: ["addon", "coredns"],
};

/** The phase that lets kubelets rotate their certificates, and `kubeadm join` work, cannot be kept from making a token. */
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

/** It can run again. `config` takes the place of the server's own. */
export async function runPhase(
  session: Session,
  part: Phase,
  call: Call,
  config?: (server: string) => string,
): Promise<void> {
  const server = await session.readyServer(call.signal);
  // kubeadm takes the last of a repeated flag.
  const command = config ? { ...phase(part, "--config", "/dev/stdin"), input: config(server) } : phase(part);
  await run(session.fleet, server, command, call);
  if (part === "join rules") await removeToken(session, call.signal);
}

/** What the phase would make. Its pods come last, when all that they need is there. */
async function manifestsOf(session: Session, server: string, part: Phase, call: Call): Promise<Manifest[]> {
  const printed = await exec(session, server, phase(part, "--print-manifest"), call);
  // Before the first, kubeadm says what it has patched, and prints a `---` with no end of line.
  const manifests = parseManifests(part, printed.slice(printed.indexOf("apiVersion:")));
  return manifests.toSorted((a, b) => Number(a.kind === "Deployment") - Number(b.kind === "Deployment"));
}

/** CoreDNS must have the host's name when it starts, since it would take a minute or two to notice a change. */
async function installDns(session: Session, call: Call): Promise<void> {
  const server = await session.readyServer(call.signal);
  const host = await hostAddressOn(session, server, call);
  if (!host) return runPhase(session, "dns", call);
  const manifests = (await manifestsOf(session, server, "dns", call)).map((each) => withHostZone(each, host));
  await applyManifests(() => session.anyKube(call.signal), manifests, call);
}

/** Only the objects that are gone or out of action, since the phase would overwrite what the user has tuned. */
async function restoreAddon(session: Session, part: "dns" | "kube-proxy", call: Call): Promise<void> {
  const server = await session.readyServer(call.signal);
  const kube = session.kube(server);
  const answers = await assertDnsAnswers(session, server, call).then(
    () => true,
    () => false,
  );
  const altered = await findAltered(kube, part, answers, call.signal);
  for (const { what } of altered) call.progress(what);
  const host = part === "dns" ? await hostAddressOn(session, server, call) : undefined;
  const manifests = (await manifestsOf(session, server, part, call))
    .filter(({ kind, name }) => altered.some((each) => each.kind === kind && each.name === name))
    .map((each) => (host ? withHostZone(each, host) : each));
  await applyManifests(() => session.anyKube(call.signal), manifests, call);
  // The pods' tokens ended with the account that they were for.
  const template = { metadata: { annotations: { "quorate/restored": session.record.operation.id } } };
  if (altered.some(({ kind }) => kind === "ServiceAccount"))
    await changePods(kube, part === "dns" ? COREDNS : KUBE_PROXY, template, call.signal);
}

/** For a part that is installed, it puts back what is gone. */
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
