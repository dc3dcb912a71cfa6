import { mkdir, rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { dirname } from "node:path";
import {
  askManager,
  cannotWrite,
  DAEMON_EXISTS,
  lingers,
  messageOf,
  propertyOf,
  refusal,
  systemctl,
  unitOf,
  waitFor,
  writeDurably,
} from "@quorate/sdk/internal";
import { tell } from "../../render/terminal.ts";
import { launcherIn } from "./launcher.ts";
import { type Service, STOP_WITHIN_SECONDS } from "./service.ts";

/** An argument as text, by systemd.syntax(7). Quotes alone stop neither a `%` specifier nor a `$` variable. */
const argument = (text: string): string =>
  `"${text
    .replace(/[%$]/g, "$&$&")
    .replace(/["\\]|[^ -\uffff]/g, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`)}"`;

function unitText(home: string, user: boolean): string {
  // A user's systemd has none of these units.
  const order = ["Wants=network-online.target", "After=network-online.target remote-fs.target docker.service"];
  return [
    "# Written by `quorate daemon install`.",
    "[Unit]",
    "Description=Quorate daemon",
    ...(user ? [] : order),
    "StartLimitIntervalSec=0",
    "",
    "[Service]",
    `ExecStart=/bin/sh ${argument(launcherIn(home))}`,
    "Restart=on-failure",
    "RestartSec=2",
    "# The script or its program is gone, or another daemon has this home.",
    `RestartPreventExitStatus=2 127 ${DAEMON_EXISTS}`,
    "# Virtual machines outlive the daemon. Its nats-server and its plug-ins end with it by themselves.",
    "KillMode=process",
    `TimeoutStopSec=${STOP_WITHIN_SECONDS}`,
    "",
    "[Install]",
    `WantedBy=${user ? "default" : "multi-user"}.target`,
    "",
  ].join("\n");
}

async function linger(signal: AbortSignal): Promise<void> {
  if (lingers()) return;
  const { username } = userInfo();
  await askManager("loginctl", ["--no-ask-password", "enable-linger", username], signal).catch((error: unknown) => {
    throw refusal(
      "service-failed",
      `The services of ${username} would not start at boot, since ${messageOf(error)}`,
      `Run \`sudo loginctl enable-linger ${username}\`, and then this command again. Or use the system unit in docs/install/service.md.`,
    );
  });
}

/** A system unit for root, and a user unit for anyone else. */
export function systemdService(home: string): Service {
  const unit = unitOf(home);
  const { name, file, user } = unit;
  return {
    file,
    starts: "at boot",
    async install(signal) {
      if (user) {
        await linger(signal);
        await waitFor("your systemd", { signal, progress: tell }, () => propertyOf(unit, "LoadState", signal));
      }
      await mkdir(dirname(file), { recursive: true }).catch(cannotWrite(file));
      await writeDurably(file, unitText(home, user), { mode: 0o644 });
      // By its path, so that a systemd with another XDG_CONFIG_HOME links to it.
      await systemctl(unit, ["enable", file], signal);
    },
    async uninstall(signal) {
      await systemctl(unit, ["disable", "--now", name], signal);
      await rm(file, { force: true });
      await systemctl(unit, ["daemon-reload"], signal);
    },
    isRunning: async (signal) => (await propertyOf(unit, "MainPID", signal)) !== "0",
    async start(signal) {
      await systemctl(unit, ["start", name], signal);
    },
  };
}
