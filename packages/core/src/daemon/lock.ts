import { once } from "node:events";
import { unlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { ifAbsent } from "@quorate/sdk/internal";
import lockfile from "proper-lockfile";

/** Relative, because a socket's path is limited to about 100 bytes and a home's is not. */
const SOCKET = "daemon.sock";

async function isAnswered(): Promise<boolean> {
  const socket = connect(SOCKET);
  return once(socket, "connect")
    .then(
      () => true,
      (error: NodeJS.ErrnoException) =>
        error.code === "ENOENT" || error.code === "ECONNREFUSED" ? false : Promise.reject(error),
    )
    .finally(() => socket.destroy());
}

/**
 * Makes this process the only daemon of the current folder, or returns false if there is one. The lock is a listening
 * socket: the kernel releases it when the process dies, and it does not go stale while the machine sleeps.
 */
export async function claimHome(): Promise<boolean> {
  // Two daemons must not both find a dead socket and replace it.
  const release = await lockfile.lock(".", {
    lockfilePath: "claim.lock",
    stale: 5000,
    retries: { retries: 200, factor: 1, minTimeout: 50 },
  });
  try {
    if (await isAnswered()) return false;
    // Not `rm`: after it has run on a socket, Node 20's next `require` does not follow symbolic links.
    await unlink(SOCKET).catch(ifAbsent);
    await once(createServer((socket) => socket.destroy()).listen(SOCKET), "listening");
    return true;
  } finally {
    await release();
  }
}
