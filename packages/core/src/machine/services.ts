// Whether Services and cluster DNS work, as seen from a node.
import { randomInt } from "node:crypto";
import { type Call, capture, fatalLine, waitFor } from "@quorate/sdk/internal";
import dns from "dns-packet";
import { apiServiceAddress, dnsServiceAddress } from "../cluster/addresses.ts";
import askDnsScript from "./ask-dns.sh";
import { awaitComponent, lastError } from "./components.ts";
import reachServiceScript from "./reach-service.sh";
import type { Session } from "./session.ts";
import { script, seconds } from "./shell.ts";

export async function awaitServices(session: Session, node: string, call: Call): Promise<void> {
  const { spec, installed } = session.record;
  if (installed.includes("kube-proxy")) await awaitComponent(session, node, "kube-proxy", call);
  const address = apiServiceAddress(spec);
  const probe = async (): Promise<void> => {
    const { exitCode, stdout } = await capture(
      session.fleet,
      node,
      script("", reachServiceScript, address, seconds(session, 0.5), seconds(session, 0.1)),
      call,
    );
    if (exitCode !== 0) throw new Error(`${address}:443: ${stdout.toString().trim()}`);
  };
  await waitFor(`Services to work on ${node}`, call, probe, {
    everyMs: 200 * session.patience,
    explain: (signal) => lastError(session, node, "kube-proxy", signal),
  });
}

export const awaitDns = (session: Session, node: string, call: Call): Promise<void> =>
  waitFor(`cluster DNS to answer on ${node}`, call, () => assertDnsAnswers(session, node, call), {
    everyMs: 200 * session.patience,
  });

/** Asks the DNS Service for the API's Service, and checks the address in the answer. */
export async function assertDnsAnswers(session: Session, node: string, call: Call): Promise<void> {
  const { spec } = session.record;
  const [server, expected] = [dnsServiceAddress(spec), apiServiceAddress(spec)];
  const name = `kubernetes.default.svc.${spec.network.domain}`;
  const input = dns.encode({
    type: "query",
    id: randomInt(2 ** 16),
    flags: dns.RECURSION_DESIRED,
    questions: [{ type: "A", name }],
  });
  const { exitCode, stdout, stderr } = await capture(
    session.fleet,
    node,
    { ...script("", askDnsScript, server, seconds(session, 1)), input },
    call,
  );
  if (exitCode !== 0)
    throw new Error(`${server}:53 does not answer: ${fatalLine(stderr)?.split(": ").at(-1) ?? "timed out"}`);
  const { answers = [] } = dns.decode(stdout);
  if (!answers.some((answer) => answer.type === "A" && answer.data === expected)) {
    throw new Error(`${server} does not resolve ${name} to ${expected}`);
  }
}
