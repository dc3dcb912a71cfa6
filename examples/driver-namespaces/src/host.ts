// What is done on this computer, rather than on a machine.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { failure, fatalLine, messageOf } from "@quorate/sdk";

const SCRIPT = fileURLToPath(new URL("../shell/machine.sh", import.meta.url));

export const ENVIRONMENT = { PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", HOME: "/root" };

type Verb = "start" | "state" | "signal" | "tidy";

/** Runs machine.sh. It is quick and cannot be aborted, so that a `release` finds everything that a start created. */
export async function manage(verb: Verb, folder: string, ...args: string[]): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)("bash", [SCRIPT, verb, folder, ...args], { env: ENVIRONMENT });
    return stdout.trim();
  } catch (error) {
    throw failure("namespaces-failed", `Cannot ${verb} ${folder}: ${fatalLine(messageOf(error))}`);
  }
}
