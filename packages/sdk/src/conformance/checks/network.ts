import { randomBytes } from "node:crypto";
import { connect as connectTcp } from "node:net";
import { addAbortSignal } from "node:stream";
import type { Call, Endpoint } from "../../driver.ts";
import { connect as connectTo } from "../../machine/connect.ts";
import { capture } from "../../machine/run.ts";
import { freePort, isPortFree, LOOPBACK } from "../../ports.ts";
import { ifUnsupported } from "../../remote/protocol.ts";
import { API_PORT } from "../../spec/values.ts";
import { waitFor } from "../../time.ts";
import { defineCheck, demand, NotImplemented, rejects } from "../check.ts";
import { addressesOf } from "../observe.ts";
import { STEP_MS, type Trial } from "../trial.ts";
import listenScript from "./listen.sh";

/** The kubelet's port, which any firewall between nodes has to allow anyway. */
const PORT = 10250;
const DIAL_SECONDS = 10;

/** While `work` runs, each machine listens on PORT, and answers a connection with its own name. */
function listening(trial: Trial, call: Call, work: () => Promise<void>): Promise<void> {
  const unit = `quorate-${trial.request.cluster.name}`;
  const stop = (cleanup: Call): Promise<unknown> =>
    Promise.allSettled(trial.machines.map((machine) => trial.bash(machine, ['systemctl stop "$1"', unit], cleanup)));
  return trial.tidying(call, stop, async () => {
    await Promise.all(trial.machines.map((name) => trial.bash(name, [listenScript, unit, String(PORT), name], call)));
    await work();
  });
}

/** Connects from the machine on descriptor 3, runs the shell code `then`, and returns its output. */
async function dial(
  trial: Trial,
  machine: string,
  { host, port }: Endpoint,
  then: string,
  call: Call,
): Promise<string> {
  const seconds = String(DIAL_SECONDS * trial.request.patience);
  const argv = ["timeout", seconds, "bash", "-c", `exec 3<>"/dev/tcp/$0/$1" && ${then}`, host, String(port)];
  const { exitCode, stdout, stderr } = await capture(trial.fleet, machine, { argv }, call);
  const cause = stderr.trim().split(": ").at(-1) || `no answer in ${seconds} s`;
  demand(exitCode === 0, `${machine} cannot reach ${host}:${port}: ${cause}`);
  return stdout.toString().trim();
}

export const network = defineCheck({
  id: "network",
  title: "Machines reach each other at their listed addresses",
  async run(trial, call) {
    const listed = await trial.fleet.list(call);
    const distinct = new Set(listed.map(({ address }) => address)).size === trial.machines.length;
    demand(distinct, `Each machine needs an address of its own, and \`list\` gives ${addressesOf(listed)}`);
    await listening(trial, call, async () => {
      for (const from of trial.machines) {
        const to = listed.find(({ name }) => name !== from);
        demand(to, `\`list\` gives no machine beside ${from}`);
        const answer = await dial(trial, from, { host: to.address, port: PORT }, "head -n 1 <&3", call);
        demand(answer === to.name, `${from} dialled ${to.name} at ${to.address}, and "${answer}" answered`);
      }
    });
  },
});

export const connect = defineCheck({
  id: "connect",
  title: "`connect` reaches a port as the machine sees it, and rejects a closed one",
  async run(trial, call) {
    if (!trial.fleet.connect) throw new NotImplemented("the driver has no `connect`");
    const [, machine] = trial.machines;
    const target = { host: LOOPBACK, port: PORT };
    await listening(trial, call, async () => {
      const data = randomBytes(300_000);
      const wanted = Buffer.concat([Buffer.from(`${machine}\n`), data]);
      const stream = addAbortSignal(call.signal, await connectTo(trial.fleet, machine, target, call));
      stream.write(data);
      let got = Buffer.alloc(0);
      for await (const chunk of stream) {
        got = Buffer.concat([got, chunk]);
        if (got.length >= wanted.length) break;
      }
      demand(got.equals(wanted), `An echo of ${wanted.length} bytes came as ${got.length} that differ`);
    });
    const closed = async (): Promise<unknown> => (await connectTo(trial.fleet, machine, target, call)).destroy();
    demand(await rejects(closed, call), "`connect` gave a stream to a port where nothing listens");
  },
});

export const expose = defineCheck({
  id: "expose",
  title: "A driver that `exposes` has `expose`, which gives a stable endpoint that accepts connections",
  withinMs: STEP_MS,
  async run(trial, call) {
    const { driver, fleet, machines, source } = trial;
    const localPort = await freePort();
    const request = { machines, port: API_PORT, healthPath: "/readyz", localPort };
    const endpoint = await fleet.expose?.(request, call).catch(ifUnsupported);
    demand(endpoint || !driver.exposes, "The driver says that it `exposes`, and its fleet has no `expose`");
    if (!endpoint) throw new NotImplemented("the driver has no `expose`");
    demand(driver.exposes, "The fleet has `expose`, which is never called unless the driver says that it `exposes`");

    const again = await trial.reopen().expose?.({ ...request, machines: [machines[0]] }, call);
    const [before, after] = [endpoint, again].map((each) => `${each?.host}:${each?.port}`);
    demand(after === before, `The endpoint moved from ${before} to ${after} when its machines changed`);
    for (const machine of machines) await dial(trial, machine, endpoint, "true", call);
    // A remote driver's loopback may be another machine's.
    if ("remote" in source) return;
    demand(!(await isPortFree(localPort)), `Nothing listens on \`localPort\`, ${LOOPBACK}:${localPort}`);
    trial.localPort = localPort;
  },
});

async function greetingAt(port: number, signal: AbortSignal): Promise<string> {
  for await (const chunk of addAbortSignal(signal, connectTcp(port, LOOPBACK))) return String(chunk).trim();
  throw new Error("the connection ended with no answer");
}

export const publish = defineCheck({
  id: "publish",
  title: "A driver that `publishes` forwards a port to the named machines, and can withdraw it",
  withinMs: STEP_MS,
  async run(trial, call) {
    const { driver, fleet, machines, source } = trial;
    if (!driver.publishes) throw new NotImplemented("the driver has no `publish`");
    demand(fleet.publish, "The driver says that it `publishes`, and its fleet has no `publish`");
    const port = await freePort();
    // A remote driver's loopback may be another machine's.
    const here = !("remote" in source);
    await listening(trial, call, async () => {
      for (const machine of machines) {
        const ports = [{ address: LOOPBACK, port, machines: [machine], target: PORT }];
        await trial.reopen().publish?.({ ports }, call);
        const answer = here ? await waitFor(`the port ${port}`, call, () => greetingAt(port, call.signal)) : machine;
        demand(answer === machine, `The port was published for ${machine}, and "${answer}" answered`);
      }
    });
    await fleet.publish({ ports: [] }, call);
    demand(await isPortFree(port), `The port ${port} is still taken after its withdrawal`);
  },
});
