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
 * Makes this process the one daemon of the current folder, or gives false if there is one. The claim is a listening
 * socket, which the kernel takes back the moment the process dies, and which a long sleep does not make stale.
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
    // After `rm` has looked at a socket, Node 20's next `require` does not follow symbolic links.
    await unlink(SOCKET).catch(ifAbsent);
    await once(createServer((socket) => socket.destroy()).listen(SOCKET), "listening");
    return true;
  } finally {
    await release();
  }
}
