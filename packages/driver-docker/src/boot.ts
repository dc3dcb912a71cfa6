import { addAbortSignal, type Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { type Call, failure, fatalLine, messageOf, problemOf } from "@quorate/sdk";
import type Docker from "dockerode";
import { adapt } from "./adapt.ts";
import { ensureRunning } from "./container.ts";
import { tolerate } from "./engine.ts";

const BOOTED = /Reached target .*Multi-User System/;
/** A container that has run this long has booted, and the line that says so may have been rotated out of its log. */
const LONG_BOOTED_MS = 10 * 60_000;

/**
 * On cgroup v2, a command run before systemd has moved itself out of the root cgroup stays there, and then no
 * controller can be enabled for the kubelet. So this reads the console, and runs no command.
 * It returns the end of what the node printed there.
 */
export async function awaitBoot(container: Docker.Container, { signal }: Call): Promise<string> {
  const { Name, State } = await container.inspect({ abortSignal: signal });
  const started = Date.parse(State.StartedAt);
  if (State.Running && Date.now() - started > LONG_BOOTED_MS) return "";

  let printed = "";
  const log = (await container.logs({ follow: true, stdout: true, stderr: true, since: started / 1000 })) as Readable;
  try {
    for await (const chunk of addAbortSignal(signal, log)) {
      printed = (printed + chunk).slice(-16_384);
      if (BOOTED.test(printed)) return printed;
    }
  } catch (error) {
    if (problemOf(signal.reason).code !== "timeout") throw error;
  }
  const last = fatalLine(stripVTControlCharacters(printed).replaceAll("\r", "")) ?? "it printed nothing";
  const name = Name.slice(1);
  const hint = `See \`docker logs ${name}\`. A node image must start systemd, as kindest/node does.`;
  if (signal.aborted)
    throw failure("timeout", `Waiting for ${name} to boot ${messageOf(signal.reason)}: ${last}`, hint);
  // Otherwise its restart policy would boot it again and again.
  await container.stop({ t: 0 }).catch(tolerate(304));
  throw failure("boot-failed", `${name} stopped while booting: ${last}`, hint);
}

export async function startNode(docker: Docker, found: Docker.ContainerInspectInfo): Promise<void> {
  if (["created", "exited"].includes(found.State.Status)) await adapt(docker.getContainer(found.Id));
  await ensureRunning(docker, found);
}
