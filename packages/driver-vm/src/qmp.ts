// The QEMU Machine Protocol. QEMU serves one client at a time, so each request has its own connection.
import { once } from "node:events";
import { mkdtemp, rm, symlink } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { abortable, errnoOf, failure, sleep } from "@quorate/sdk";
import { pathLocks } from "./locks.ts";

/** macOS allows 104 bytes, and Linux 108. */
const LONGEST_SOCKET_PATH = 100;

async function dial(path: string, signal: AbortSignal): Promise<Socket | undefined> {
  for (; ; await sleep(50, signal)) {
    const socket = connect({ path }).on("error", () => undefined);
    try {
      await abortable(once(socket, "connect"), signal);
      return socket;
    } catch (error) {
      socket.destroy();
      if (["ENOENT", "ECONNREFUSED"].includes(errnoOf(error) ?? "")) return undefined;
      // Its backlog is full, or it is ending just now.
      if (!["EAGAIN", "ECONNRESET"].includes(errnoOf(error) ?? "")) throw error;
    }
  }
}

async function dialAnyLength(path: string, signal: AbortSignal): Promise<Socket | undefined> {
  if (Buffer.byteLength(path) <= LONGEST_SOCKET_PATH) return dial(path, signal);
  // Connect through a short symbolic link. TMPDIR may itself be too long for that.
  const folder = await mkdtemp("/tmp/quorate-");
  try {
    await symlink(path, join(folder, "qmp"));
    return await dial(join(folder, "qmp"), signal);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Unlike readline, this also ends for a socket that has already closed. */
async function* linesOf(socket: Socket): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of socket.setEncoding("utf8")) {
    const lines = `${rest}${chunk}`.split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

async function converse(socket: Socket, request: { execute: string }): Promise<unknown> {
  try {
    for await (const line of linesOf(socket)) {
      const { QMP: greeting, id, error, return: answer } = JSON.parse(line);
      if (error) throw failure("qemu-failed", `QEMU refused ${request.execute}: ${error.desc}`);
      if (greeting) socket.write(JSON.stringify({ execute: "qmp_capabilities", id: "greeting" }));
      else if (id === "greeting") socket.write(JSON.stringify({ ...request, id: "request" }));
      else if (id === "request") return answer;
    }
  } catch (error) {
    if (!["ECONNRESET", "EPIPE", "ERR_STREAM_PREMATURE_CLOSE"].includes(errnoOf(error) ?? "")) throw error;
  }
}

/** Returns `undefined` if no QEMU listens, or if it exits before it answers. */
export function qmp<Answer>(
  path: string,
  execute: string,
  args: object,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  return pathLocks.take(path, signal, async () => {
    const socket = await dialAnyLength(path, signal);
    const request = { execute, arguments: args };
    return socket && ((await abortable(converse(socket, request), signal).finally(() => socket.destroy())) as Answer);
  });
}
