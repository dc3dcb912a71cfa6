import { mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { agentOf, askManager, cannotWrite, isLoaded, refusal, writeDurably } from "@quorate/sdk/internal";
import { launcherIn } from "./launcher.ts";
import { type Service, STOP_WITHIN_SECONDS } from "./service.ts";

const string = (text: string): string =>
  `<string>${text.replace(/[&<>\r]/g, (char) => `&#${char.charCodeAt(0)};`)}</string>`;

/** By launchd.plist(5). The daemon is started again unless it exits with 0, and virtual machines outlive it. */
export const agentText = (label: string, home: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key><array>${string("/bin/sh")}${string(launcherIn(home))}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>ExitTimeOut</key><integer>${STOP_WITHIN_SECONDS}</integer>
</dict>
</plist>
`;

export function launchdService(home: string): Service {
  const { label, domain, target, file } = agentOf(home);
  return {
    file,
    starts: "at login",
    async install(signal) {
      if (!(await isLoaded(domain, signal)))
        throw refusal(
          "service-failed",
          `launchd has no domain ${domain}, since this user is not logged in at the desktop`,
          "Log in there, and run this command again without sudo.",
        );
      await mkdir(dirname(file), { recursive: true }).catch(cannotWrite(file));
      await writeDurably(file, agentText(label, home), { mode: 0o644 });
      await askManager("launchctl", ["enable", target], signal);
    },
    async uninstall(signal) {
      if (await isLoaded(target, signal)) await askManager("launchctl", ["bootout", target], signal);
      await rm(file, { force: true });
    },
    // `list` prints a line for each service: its pid or a dash, its last status, and its label.
    isRunning: async (signal) =>
      new RegExp(`^\\d+\\s.*\\s${label}$`, "m").test(await askManager("launchctl", ["list"], signal)),
    // Loading the agent starts it, so `install` leaves that to this.
    async start(signal) {
      const args = (await isLoaded(target, signal)) ? ["kickstart", target] : ["bootstrap", domain, file];
      await askManager("launchctl", args, signal);
    },
  };
}
