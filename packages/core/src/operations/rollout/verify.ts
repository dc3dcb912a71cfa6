// Verifies that an updated node really runs the new version, certificates and flags.
import { X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import { type Call, waitFor } from "@quorate/sdk/internal";
import { assertReachesKubelet, findNode } from "../../clients/kube/nodes.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { required } from "../../cluster/record-access.ts";
import { verifiesKubelets } from "../../cluster/security.ts";
import { apiServerSans } from "../../kubeadm/credentials.ts";
import containersScript from "../../node/containers.sh";
import type { Session } from "../../session/session.ts";
import { exec, fieldsOf, script } from "../../session/shell.ts";
import flagsScript from "./flags.sh";

function assertVersion(what: string, running: string | undefined, wanted: string): void {
  if (running !== wanted) throw new Error(`its ${what} is ${running}, not ${wanted}`);
}

async function assertApiServer(session: Session, name: string, signal: AbortSignal): Promise<void> {
  const { record } = session;
  const kube = session.kube(name);
  const { gitVersion } = await kube.get<{ gitVersion: string }>("/version", signal);
  assertVersion("API server", gitVersion, required(record, "platform").kubernetes);
  const shown = kube.connection.certificate;
  if (!shown?.verify(new X509Certificate(required(record, "authorities").cluster.cert).publicKey))
    throw new Error("its API server shows a certificate of another CA");
  const lacking = apiServerSans(record, name, session.machine(name)).filter((san) =>
    isIP(san) ? !shown.checkIP(san) : !shown.checkHost(san.replace("*", "any")),
  );
  if (lacking.length > 0) throw new Error(`its API server's certificate lacks ${lacking.join(", ")}`);
}

async function assertFlags(session: Session, name: string, call: Call): Promise<void> {
  const { apiServer, controllerManager, scheduler, etcd } = session.record.spec.kubeadm?.clusterConfiguration ?? {};
  const components = {
    "kube-apiserver": apiServer,
    "kube-controller-manager": controllerManager,
    "kube-scheduler": scheduler,
    etcd: etcd?.local,
  };
  const command = script("Reading flags", containersScript + flagsScript, name, ...Object.keys(components));
  const running = fieldsOf(await exec(session, name, command, call));
  // Compare names only, since kubeadm rewrites some values, and the kubelet expands variables in them.
  for (const [component, own] of Object.entries(components))
    for (const { name: flag } of own?.extraArgs ?? [])
      if (!running.some(([owner, argument]) => owner === component && argument.startsWith(`--${flag}=`)))
        throw new Error(`its ${component} runs without --${flag}`);
}

export function verify(session: Session, { name, role }: ClusterNode, call: Call): Promise<void> {
  const { signal } = call;
  const probe = async (): Promise<void> => {
    const kube = role === "server" ? session.kube(name) : await session.anyKube(signal);
    const node = await findNode(kube, name, signal);
    if (verifiesKubelets(session.record)) await assertReachesKubelet(kube, name, signal);
    if (session.record.roll?.from)
      assertVersion("kubelet", node?.kubeletVersion, required(session.record, "platform").kubernetes);
    if (role === "agent") return;
    await assertApiServer(session, name, signal);
    await assertFlags(session, name, call);
  };
  return waitFor(`${name} to serve the change`, call, probe, { everyMs: 500 * session.timeoutScale });
}
