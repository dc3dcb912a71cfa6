// Puts the user's settings into a node's files, before it first starts.
import { text } from "node:stream/consumers";
import { archiveOf, failure, type MachineFile } from "@quorate/sdk";
import type Docker from "dockerode";
import tar from "tar-stream";
import { patched } from "./containerd-patches.ts";
import { tolerate } from "./engine.ts";
import type { Settings } from "./settings.ts";

const CONTAINERD_CONFIG = "/etc/containerd/config.toml";

/** systemd has the container's variables, and gives its services only those that it is told to. */
const passing = (names: readonly string[]): MachineFile => ({
  path: "/etc/systemd/system/service.d/container-environment.conf",
  content: `[Service]\nPassEnvironment=${names.join(" ")}\n`,
  mode: 0o644,
});

async function containerdConfig(container: Docker.Container, patches: readonly string[]): Promise<MachineFile> {
  const archive = await container.getArchive({ path: CONTAINERD_CONFIG }).catch(tolerate(404));
  for await (const entry of archive?.pipe(tar.extract()) ?? [])
    return { path: CONTAINERD_CONFIG, content: patched(await text(entry), patches), mode: 0o644 };
  const hint = "Use an image that has one, or remove `driver.containerdConfigPatches`.";
  throw failure("bad-image", `The node image has no ${CONTAINERD_CONFIG} to patch`, hint);
}

export async function customise(container: Docker.Container, settings: Settings): Promise<void> {
  const { env = {}, containerdConfigPatches: patches = [] } = settings;
  const names = Object.keys(env);
  const files = [
    ...(names.length > 0 ? [passing(names)] : []),
    ...(patches.length > 0 ? [await containerdConfig(container, patches)] : []),
  ];
  if (files.length > 0) await container.putArchive(await archiveOf(files), { path: "/" });
}
