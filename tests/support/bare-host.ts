// A real kernel for the scripts that change a host. Each test has namespaces and an empty root folder of its own.
import { mkdtempSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import survey from "../../packages/core/src/node/host-facts.sh";
import kernel from "../../packages/core/src/node/kernel.sh";
import listen from "../../packages/core/src/node/listen.sh";
import network from "../../packages/core/src/node/pod-network.sh";
import remember from "../../packages/core/src/node/remember.sh";
import { UNINSTALL } from "../../packages/core/src/node/reset.ts";
import watch from "../../packages/core/src/node/watch.sh";
import relay from "../../packages/sdk/src/machine/relay.sh";
import { lines, run } from "./run.ts";

const ENTER = `mount -t tmpfs tmpfs "$0" && cd "$0"
  mkdir -p usr dev proc sys run tmp var/lib etc/{alternatives,quorate} && ln -s usr/{bin,sbin,lib,lib64} .
  for folder in usr etc/alternatives; do mount --bind -o ro "/$folder" $folder; done
  mount --rbind /dev dev && mount -t proc proc proc && mount -t sysfs sysfs sys
  pivot_root . tmp && umount --lazy /tmp && exec bash -ec "$1"`;

/** The product's scripts are in variables of their names. */
export async function onBareHost(script: string): Promise<string[]> {
  const root = mkdtempSync(join(tmpdir(), "quorate-root-"));
  onTestFinished(() => rmdirSync(root));
  const env = {
    PATH: "/usr/sbin:/usr/bin",
    kernel,
    listen,
    relay,
    remember,
    survey,
    network,
    watch,
    uninstall: UNINSTALL,
  };
  return lines(
    await run("unshare", ["--mount", "--net", "--pid", "--fork", "bash", "-ec", ENTER, root, script], { env }),
  );
}
