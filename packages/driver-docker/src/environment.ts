import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileFault, ifAbsent, refusal, sha256 } from "@quorate/sdk";

export const DEFAULT_HOST = "unix:///var/run/docker.sock";

type EngineSettings = { host: string; certPath?: string };

async function readJson<T>(path: string): Promise<T | undefined> {
  try {
    const json = (await readFile(path, "utf8").catch(ifAbsent))?.trim();
    return json ? JSON.parse(json) : undefined;
  } catch (error) {
    // The parser's own message quotes the file, which holds registries' passwords.
    const cause = error instanceof SyntaxError ? "it is not JSON" : fileFault(error);
    throw refusal("docker-config", `Cannot read ${path}: ${cause}`, "Correct that file, or set DOCKER_HOST.");
  }
}

async function engineOfContext(configFolder: string, context: string): Promise<EngineSettings> {
  const id = sha256(context);
  const meta = await readJson<{ Endpoints?: { docker?: { Host?: string } } }>(
    join(configFolder, "contexts/meta", id, "meta.json"),
  );
  const host = meta?.Endpoints?.docker?.Host;
  if (!host) {
    const hint = "Choose one from `docker context ls` with `docker context use`, or set DOCKER_HOST.";
    throw refusal("docker-config", `The Docker context "${context}" does not exist`, hint);
  }
  const certPath = join(configFolder, "contexts/tls", id, "docker");
  return existsSync(certPath) ? { host, certPath } : { host };
}

/** The engine that `docker` would use in this environment. */
async function engineOf(env: NodeJS.ProcessEnv): Promise<EngineSettings> {
  const configFolder = resolve(env.DOCKER_CONFIG || join(env.HOME || homedir(), ".docker"));
  if (env.DOCKER_HOST) {
    const host = env.DOCKER_HOST.includes("://") ? env.DOCKER_HOST : `tcp://${env.DOCKER_HOST}`;
    const tls = host.startsWith("tcp://") && (env.DOCKER_TLS_VERIFY || env.DOCKER_TLS);
    return tls ? { host, certPath: resolve(env.DOCKER_CERT_PATH || configFolder) } : { host };
  }
  const context =
    env.DOCKER_CONTEXT ||
    (await readJson<{ currentContext?: string }>(join(configFolder, "config.json")))?.currentContext;
  return context && context !== "default" ? engineOfContext(configFolder, context) : { host: DEFAULT_HOST };
}

/** The daemon does not have the user's environment, so the CLI reads these settings and sends them. */
export async function settingsFromEnvironment(
  env: NodeJS.ProcessEnv,
): Promise<EngineSettings & Record<string, string>> {
  return {
    ...(await engineOf(env)),
    ...(env.QUORATE_NODE_IMAGE && { image: env.QUORATE_NODE_IMAGE }),
    ...(env.QUORATE_BALANCER_IMAGE && { balancerImage: env.QUORATE_BALANCER_IMAGE }),
    ...(env.QUORATE_REGISTRY_IMAGE && { registryImage: env.QUORATE_REGISTRY_IMAGE }),
  };
}
