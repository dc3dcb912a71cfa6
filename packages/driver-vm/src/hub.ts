// The guests' shared network: a QEMU process with no machine, whose hub is connected to each guest's Unix socket.
// It needs no privilege and no port, and runs whether or not the daemon or any one guest does.
import { join, relative } from "node:path";
import { messageOf } from "@quorate/sdk";
import { FILES } from "./arguments.ts";
import { pathLocks } from "./locks.ts";
import { Qemu } from "./process.ts";

export class Hub {
  private readonly qemu: Qemu;

  constructor(
    folder: string,
    private readonly guests: (signal: AbortSignal) => Promise<readonly Qemu[]>,
  ) {
    this.qemu = new Qemu(folder, "the shared network");
  }

  async isUp(signal: AbortSignal): Promise<boolean> {
    return (await this.qemu.status(signal)) !== undefined;
  }

  /** Starts the hub if need be, and plugs in each guest that runs and is not yet plugged in. */
  connect(signal: AbortSignal): Promise<void> {
    return pathLocks.take(this.qemu.folder, signal, async () => {
      if (!(await this.isUp(signal))) await this.qemu.start(["-name", "quorate-network", "-machine", "none"]);
      for (const guest of await this.guests(signal)) await this.plug(guest, signal);
    });
  }

  stopIfIdle(signal: AbortSignal): Promise<void> {
    return pathLocks.take(this.qemu.folder, signal, async () => {
      if ((await this.guests(signal)).length === 0) await this.qemu.end(signal);
    });
  }

  /** A stream netdev never reconnects, so each start of a guest gets a new one. */
  private async plug(guest: Qemu, signal: AbortSignal): Promise<void> {
    const id = `guest-${await guest.pid()}`;
    const addr = { type: "unix", path: relative(this.qemu.folder, join(guest.folder, FILES.cable)) };
    for (const device of [
      { type: "stream", id, server: false, addr },
      { type: "hubport", id: `${id}-port`, hubid: 0, netdev: id },
    ]) {
      await this.qemu.ask("netdev_add", device, signal).catch((error: unknown) => {
        if (!/duplicate id/i.test(messageOf(error))) throw error;
      });
    }
  }
}
