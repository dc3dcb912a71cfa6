// What kubeadm puts into the cluster itself. These change no machine, and so take no lock there.
import { type Call, type Invocation, run, waitFor } from "@quorate/sdk/internal";
import type { Installation } from "../cluster/record.ts";
import { ifNotFound } from "../kube/client.ts";
import { assertDnsPodsReady, DnsNotReady } from "../kube/dns-pods.ts";
import { applyManifests, parseManifests } from "../kube/manifests.ts";
import { lastError } from "../machine/components.ts";
import type { Session } from "../machine/session.ts";
import { look } from "../machine/shell.ts";
import { TOKEN_DESCRIPTION } from "./config.ts";
import { hostAddressOn, withHostZone } from "./host-name.ts";
import { CONFIG } from "./paths.ts";
import { installStorage } from "./storage.ts";

const SECRETS = "/api/v1/namespaces/kube-system/secrets";

type Phase = Exclude<Installation, "storage">;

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

/** It can run again. */
export async function runPhase(session: Session, part: Phase, call: Call): Promise<void> {
  await run(session.fleet, await session.readyServer(call.signal), phase(part), call);
  if (part === "join rules") await removeToken(session, call.signal);
}

/** CoreDNS must have the host's name when it starts, since it would take a minute or two to notice a change. */
async function installDns(session: Session, call: Call): Promise<void> {
  const server = await session.readyServer(call.signal);
  const host = await hostAddressOn(session, server, call);
  if (!host) return runPhase(session, "dns", call);
  const printed = await look(session, server, phase("dns", "--print-manifest"), call);
  // Before the first, kubeadm says what it has patched, and prints a `---` with no end of line.
  const manifests = parseManifests("CoreDNS", printed.slice(printed.indexOf("apiVersion:")));
  // Its pods come last, when all that they need is there.
  const ordered = manifests.toSorted((a, b) => Number(a.kind === "Deployment") - Number(b.kind === "Deployment"));
  await applyManifests(
    () => session.anyKube(call.signal),
    ordered.map((each) => withHostZone(each, host)),
    call,
  );
}

export async function install(session: Session, part: Installation, call: Call): Promise<void> {
  if (part === "storage") await installStorage(session, call);
  else await (part === "dns" ? installDns(session, call) : runPhase(session, part, call));
  await session.save((record) => ({ ...record, installed: [...record.installed, part] }));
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
  return waitFor("CoreDNS", call, probe, { everyMs: 200 * session.patience, explain });
}
