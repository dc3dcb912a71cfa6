import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, test } from "vitest";

const works = (program, ...args) => spawnSync(program, args, { stdio: "ignore" }).status === 0;

export const ETCD = process.env.LAB_ETCD ?? "etcd";
export const TOFU = process.env.TERRAFORM ?? "tofu";

const NEEDS = {
  "nats-server": () => works("nats-server", "--version"),
  "a Docker engine": () => works("docker", "version"),
  kubectl: () => works("kubectl", "version", "--client"),
  "the lab": () => process.env.LAB_BUNDLES !== undefined,
  "the lab's guest image": () => existsSync(process.env.LAB_GUEST_IMAGE ?? ""),
  etcd: () => works(ETCD, "--version"),
  "etcd 3.6 or later": () =>
    /Version: 3\.[6-9]/.test(spawnSync(ETCD, ["--version"], { encoding: "utf8" }).stdout ?? ""),
  "a mount namespace": () => works("unshare", "--mount", "mount", "-t", "tmpfs", "tmpfs", tmpdir()),
  helm: () => works("helm", "version"),
  OpenTofu: () => works(TOFU, "version") && process.env.LAB_TOFU_PLUGINS !== undefined,
  Prometheus: () => works("prometheus", "--version") && works("promtool", "--version"),
  Go: () => works("go", "version"),
  openssl: () => works("openssl", "version"),
  SeaweedFS: () => works("weed", "version"),
  deno: () => works("deno", "--version"),
  "docker-registry": () => works("docker-registry", "--version"),
  "the installed package": () => process.env.QUORATE_INSTALLS !== undefined,
};

export const CLUSTERS = ["nats-server", "a Docker engine", "kubectl"];

/** A suite that needs real programs. Without them it fails in CI, and elsewhere says why it was skipped. */
export function describeWith(needs, title, suite) {
  const missing = needs.filter((need) => !NEEDS[need]());
  if (missing.length === 0) return describe(title, suite);
  test(title, ({ skip }) => {
    const reason = `it needs ${missing.join(" and ")}`;
    if (process.env.CI) throw new Error(`This test cannot run: ${reason}`);
    skip(reason);
  });
}
