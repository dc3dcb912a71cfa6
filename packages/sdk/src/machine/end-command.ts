import { randomUUID } from "node:crypto";
import endCommandScript from "./end-command.sh";

/** For a transport that cannot kill a command: put `entry` in the command's environment, and run `kill` to end it. */
export function commandMark(): { entry: string; kill: string[] } {
  const entry = `QUORATE_COMMAND=${randomUUID()}`;
  return { entry, kill: ["bash", "-c", endCommandScript, "end-command", entry] };
}
