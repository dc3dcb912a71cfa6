import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { errnoOf, failure, fatalLine, messageOf } from "@quorate/sdk";

/** Runs an OpenSSH program. No library reads ssh_config and known_hosts exactly as they do. */
export async function askOpenSsh(
  program: "ssh" | "ssh-keygen",
  args: readonly string[],
  env = process.env,
): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { env, timeout: 30_000 })).stdout;
  } catch (error) {
    if (errnoOf(error) === "ENOENT")
      throw failure("no-openssh", `${program} is not on the daemon's PATH`, "Install the OpenSSH client.");
    const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
    // This is how ssh-keygen says that it found nothing.
    if (program === "ssh-keygen" && code === 1) return "";
    const [first] = stderr.trim().split(/\r?\n/);
    throw failure(
      "ssh-config",
      `${program} says: ${first || fatalLine(messageOf(error))}`,
      "Correct that file, or name another in `driver.configFile`.",
    );
  }
}
