// The child process of the `fresh-process` check. Like a restarted daemon, it knows only what a cluster's record has.
import { json } from "node:stream/consumers";
import type { Driver, FleetRequest, Machine } from "../driver.ts";
import { capture } from "../machine/run.ts";
import { messageOf } from "../problem.ts";
import { type DriverSource, openDriver } from "./source.ts";

export interface ProbeRequest {
  readonly source: DriverSource;
  readonly request: Omit<FleetRequest, "secrets">;
  readonly secrets: readonly [string, string][];
  readonly argv: readonly string[];
}

export interface ProbeResult {
  readonly listed: readonly Machine[];
  /** What the command printed on each machine that runs. */
  readonly outputs: Readonly<Record<string, string>>;
}

async function answer({ source, request, secrets, argv }: ProbeRequest): Promise<ProbeResult> {
  const call = { signal: new AbortController().signal, progress: (): void => undefined };
  const { driver } = await openDriver(source);
  const fleet = driver.open({ ...request, secrets: new Map(secrets) } as Parameters<Driver["open"]>[0]);
  const listed = await fleet.list(call);
  const outputs: Record<string, string> = {};
  for (const { name, state } of listed)
    if (state === "running") outputs[name] = (await capture(fleet, name, { argv }, call)).stdout.toString();
  return { listed, outputs };
}

// Exit explicitly, since a driver may keep its connections open.
await answer((await json(process.stdin)) as ProbeRequest).then(
  (found) => process.stdout.write(`\n${JSON.stringify(found)}`, () => process.exit(0)),
  (error: unknown) => process.stderr.write(`\n${messageOf(error)}\n`, () => process.exit(1)),
);
