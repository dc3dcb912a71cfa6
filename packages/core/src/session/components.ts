import { type Call, capture, fatalLine, PermanentError, problem, problemOf, waitFor } from "@quorate/sdk/internal";
import { COMPONENT_PORTS } from "../cluster/addresses.ts";
import awaitPortScript from "./await-port.sh";
import logsScript from "./logs.sh";
import { type Session, silentCall } from "./session.ts";
import { exec, script, seconds } from "./shell.ts";

type Component = keyof typeof COMPONENT_PORTS;

/** Give up after this many crashes, since the kubelet's restart back-off soon exceeds any deadline. */
const MOST_RESTARTS = 2;
/** How Kubernetes' programs and etcd refuse a flag, which no restart will change. */
const BAD_FLAG = /unknown flag|flag provided but not defined/;

const LONGEST_CAUSE = 240;

/** Strips the Go structs that Kubernetes logs, innermost first. JSON, which has a quote after its brace, stays. */
function withoutStructs(line: string): string {
  const shorter = line.replace(/&?[\w.[\]]*\{(?!\\*")[^{}]*\}/g, "");
  return shorter === line ? line : withoutStructs(shorter);
}

/** The log line that says what is wrong. A long one loses its middle, since a Go error ends with its root cause. */
export function causeIn(log: readonly string[]): string | undefined {
  const line = fatalLine(log.map(withoutStructs).join("\n"))
    ?.replace(/^[IWEF]\d{4} [\d:.]+ +\d+ \S+\] /, "")
    .replace(/^\{.*?"msg":(.*)\}$/, "$1")
    .replace(/\\+"/g, '"')
    .replace(/ (podUID|logger)="[^"]*"/g, "");
  if (line === undefined || line.length <= LONGEST_CAUSE) return line;
  return `${line.slice(0, LONGEST_CAUSE / 3)} ... ${line.slice((-2 * LONGEST_CAUSE) / 3)}`;
}

/** The component's own last error, or the kubelet's where the component has never run. */
export async function lastError(
  session: Session,
  node: string,
  component: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const output = await exec(session, node, script("Reading logs", logsScript, component), silentCall(signal));
  const [source, ...log] = output.split("\n");
  // The kubelet's log covers every pod, and has some errors at the info level, so filter by pod and `err=`.
  const about =
    source === "kubelet"
      ? log.filter((line) => line.includes(`pod="kube-system/${component}-`) && line.includes(" err="))
      : [];
  const line = causeIn(about.length > 0 ? about : log);
  return line && `${source} last said: ${line}`;
}

interface Expectation {
  check?(): Promise<void>;
  /** The component probably listens already, so `check` runs before the port is polled. */
  readonly probablyListening?: boolean;
}

/** Waits until the component listens and passes `check`. One that keeps crashing ends the wait early. */
export function awaitComponent(
  session: Session,
  node: string,
  component: Component,
  call: Call,
  { check, probablyListening = false }: Expectation = {},
): Promise<void> {
  const port = COMPONENT_PORTS[component];
  let listening = probablyListening;
  let restartsAtFirst = Number.POSITIVE_INFINITY;

  const refusesFlag = async (): Promise<boolean> =>
    BAD_FLAG.test((await lastError(session, node, component, call.signal)) ?? "");

  const probe = async (): Promise<void> => {
    if (!listening) {
      const command = script("", awaitPortScript, String(port), component, seconds(session, 0.05));
      const { exitCode, stdout } = await capture(session.fleet, node, command, call);
      const restarts = Number(stdout.toString());
      // A new pod's restart count begins at zero again.
      restartsAtFirst = Math.min(restartsAtFirst, restarts);
      if (restarts - restartsAtFirst >= MOST_RESTARTS || (restarts > restartsAtFirst && (await refusesFlag())))
        throw new PermanentError(problem("component-failed", `it has crashed ${restarts} times`));
      if (exitCode !== 0) throw new Error(`nothing listens on port ${port}`);
      listening = true;
    }
    await check?.().catch((error: unknown) => {
      listening = problemOf(error).code !== "connection-refused";
      throw error;
    });
  };
  return waitFor(`${component} on ${node}`, call, probe, {
    everyMs: 100 * session.timeoutScale,
    explain: (signal) => lastError(session, node, component, signal),
  });
}
