import { randomUUID } from "node:crypto";
import endCommandScript from "./end-command.sh";

/** For transports that cannot end a command: an entry for its environment, and a command that kills whatever has it. */
export function commandMark(): { entry: string; kill: string[] } {
  const entry = `QUORATE_COMMAND=${randomUUID()}`;
  return { entry, kill: ["bash", "-c", endCommandScript, "end-command", entry] };
}
