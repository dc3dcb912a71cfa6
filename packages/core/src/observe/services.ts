// Whether Services and cluster DNS work, as seen from a node.
import { randomInt } from "node:crypto";
import {
  type Call,
  capture,
  familyOf,
  fatalLine,
  joinHostPort,
  overlaps,
  rangeOf,
  waitFor,
} from "@quorate/sdk/internal";
import dns from "dns-packet";
import { KUBE_PROXY, runsPods } from "../clients/kube/workloads.ts";
import { apiServiceAddress, dnsServiceAddress } from "../cluster/addresses.ts";
import { awaitComponent, lastError } from "../session/components.ts";
import type { Session } from "../session/session.ts";
import { script, seconds } from "../session/shell.ts";
import askDnsScript from "./ask-dns.sh";
import reachServiceScript from "./reach-service.sh";

export async function assertServicesWork(session: Session, node: string, call: Call): Promise<void> {
  const address = apiServiceAddress(session.record.spec);
  const command = script("", reachServiceScript, address, seconds(session, 0.5), seconds(session, 0.1));
  const { exitCode, stdout } = await capture(session.fleet, node, command, call);
  if (exitCode !== 0) throw new Error(`${joinHostPort(address, 443)}: ${stdout.toString().trim()}`);
}

/** Waits for kube-proxy only if it still has pods, since the user may have replaced it. */
export async function awaitServices(session: Session, node: string, call: Call): Promise<void> {
  const { signal } = call;
  const proxies =
    session.record.installed.includes("kube-proxy") &&
    (await waitFor("the API to show kube-proxy", call, async () =>
      runsPods(await session.anyKube(signal), KUBE_PROXY, signal),
    ));
  if (proxies) await awaitComponent(session, node, "kube-proxy", call);
  await waitFor(`Services to work on ${node}`, call, () => assertServicesWork(session, node, call), {
    everyMs: 200 * session.timeoutScale,
    explain: async (signal) => (proxies ? lastError(session, node, "kube-proxy", signal) : "it has no kube-proxy"),
  });
}

export const awaitDns = (session: Session, node: string, call: Call): Promise<void> =>
  waitFor(`cluster DNS to answer on ${node}`, call, () => assertDnsAnswers(session, node, call), {
    everyMs: 200 * session.timeoutScale,
  });

/** Resolves `kubernetes.default` through the DNS Service, and checks the address in the answer. */
export async function assertDnsAnswers(session: Session, node: string, call: Call): Promise<void> {
  const { spec } = session.record;
  const [server, expected] = [dnsServiceAddress(spec), apiServiceAddress(spec)];
  const name = `kubernetes.default.svc.${spec.network.domain}`;
  const type = familyOf(expected) === "ipv4" ? "A" : "AAAA";
  const input = dns.encode({
    type: "query",
    id: randomInt(2 ** 16),
    flags: dns.RECURSION_DESIRED,
    questions: [{ type, name }],
  });
  const command = { ...script("", askDnsScript, server, seconds(session, 1)), input };
  const { exitCode, stdout, stderr } = await capture(session.fleet, node, command, call);
  if (exitCode !== 0)
    throw new Error(
      `${joinHostPort(server, 53)} does not answer: ${fatalLine(stderr)?.split(": ").at(-1) ?? "timed out"}`,
    );
  const { answers = [] } = dns.decode(stdout);
  if (!answers.some((answer) => answer.type === type && overlaps(rangeOf(answer.data), rangeOf(expected)))) {
    throw new Error(`${server} does not resolve ${name} to ${expected}`);
  }
}
