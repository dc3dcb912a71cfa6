import { once } from "node:events";
import { connect } from "node:net";
import { HOST_KEY_CHANGED } from "@quorate/driver-ssh/transport";
import {
  addressIn,
  type Call,
  capture,
  type Fleet,
  failure,
  fatalLine,
  LOOPBACK,
  messageOf,
  PermanentError,
  problem,
  problemOf,
  waitFor,
  within,
} from "@quorate/sdk";
import closeHostScript from "./close-host.sh";
import { deadEndIn, endOf } from "./console.ts";
import finishBootScript from "./finish-boot.sh";
import type { Guest } from "./guest.ts";
import type { Networks } from "./network.ts";

const BOOT_WITHIN_MS = 180_000;
const BANNER_WITHIN_MS = 2000;
const [NOT_YET, NOT_CLOSED] = [75, 77];
/** The offset of QEMU's built-in DNS server in the outside network. */
const NAMESERVER = 3;
export const BOOT_FAILED = "boot-failed";

/** Connects anew each time: QEMU accepts at once, but retries a guest with no network yet with a growing backoff. */
async function assertSshdAnswers(port: number, signal: AbortSignal): Promise<void> {
  const socket = connect({ host: LOOPBACK, port }).on("error", () => undefined);
  socket.once("end", () => socket.destroy(new Error("closed")));
  try {
    await once(socket, "data", { signal });
  } catch {
    throw new Error("its sshd does not answer");
  } finally {
    socket.destroy();
  }
}

async function assertAlive(guest: Guest, signal: AbortSignal): Promise<void> {
  const status = await guest.qemu.status(signal);
  if (status === "running") {
    // Once a guest has booted, errors that its console printed earlier no longer matter.
    const deadEnd = guest.hasBooted() ? undefined : deadEndIn(await guest.console());
    if (deadEnd) throw new PermanentError(problem(BOOT_FAILED, deadEnd));
    return;
  }
  const [firstLine] = (await guest.qemu.log()).split("\n");
  const what = status ? `QEMU halted it with the status ${status}` : "its QEMU ended";
  const hint = status === "internal-error" ? "Try `driver.accel: tcg`." : undefined;
  throw new PermanentError(problem(BOOT_FAILED, firstLine ? `${what}: ${firstLine}` : what, hint));
}

/** Waits until the guest runs commands and cloud-init has finished. An error includes the end of its console. */
export async function awaitBoot(
  guest: Guest,
  fleet: Fleet,
  { outside }: Networks,
  timeoutScale: number,
  call: Call,
): Promise<void> {
  let greeted = guest.hasBooted();
  const probe = async (signal: AbortSignal): Promise<void> => {
    await assertAlive(guest, signal);
    if (!greeted) {
      const port = await guest.sshPort(signal);
      await within(BANNER_WITHIN_MS * timeoutScale, signal, (greeting) => assertSshdAnswers(port, greeting));
      greeted = true;
    }
    const argv = [
      "bash",
      "-c",
      finishBootScript + closeHostScript,
      "finish-boot",
      outside,
      addressIn(outside, NAMESERVER),
    ];
    const { exitCode, stderr } = await capture(fleet, guest.name, { argv }, { ...call, signal }).catch(
      (error: unknown) => {
        throw problemOf(error).code === HOST_KEY_CHANGED ? new PermanentError(problemOf(error)) : error;
      },
    );
    if (exitCode === NOT_YET) throw new Error("cloud-init has not finished");
    if (exitCode === 0) return;
    if (exitCode === NOT_CLOSED)
      throw new PermanentError(
        problem(BOOT_FAILED, `its firewall rules against reaching the host's loopback failed: ${fatalLine(stderr)}`),
      );
    const message = `its image lacks iptables, its kernel modules or tar, and installing them failed: ${fatalLine(stderr)}`;
    throw new PermanentError(
      problem("missing-tools", message, "Let the guest reach its package mirror, or use an image that has them."),
    );
  };
  const explain = async (): Promise<string> => `its console last said: ${(await guest.console()).at(-1) ?? "nothing"}`;
  try {
    await within(BOOT_WITHIN_MS * timeoutScale, call.signal, (signal) =>
      waitFor(`${guest.name} to boot`, { ...call, signal }, () => probe(signal), { everyMs: 500, explain }),
    );
  } catch (error) {
    const { code, hint } = problemOf(error);
    if (call.signal.aborted && code !== "timeout") throw error;
    const advice =
      code === "timeout"
        ? "If it is only slow, raise `patience`."
        : "Check that the image is a cloud image for this machine's architecture.";
    const cause = messageOf(error).replace(/; its console last said: .*/, "");
    throw failure(
      code,
      `${cause}. ${endOf(await guest.console())}`,
      `${hint ?? advice} All of the console is in ${guest.consolePath}.`,
    );
  }
  await guest.markBooted();
}
