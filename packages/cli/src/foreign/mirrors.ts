// Registries as containerd's old settings have them, which k3s's registries.yaml follows.
import type { Registry } from "@quorate/sdk/internal";
import type { Path, Translation } from "./translation.ts";

function setFor(to: Translation, host: string, key: keyof Registry, value: unknown, from: Path): void {
  const indexOf = (): number => ((to.get(["registries"]) ?? []) as Registry[]).findIndex((each) => each.host === host);
  if (indexOf() === -1) to.add(["registries"], { host }, from);
  to.set(["registries", indexOf(), key], value, from);
}

/** `keys` lead to one value, from `mirrors` or `configs` on. The value is never quoted, since it may be a password. */
export function addRegistrySetting(to: Translation, keys: readonly string[], value: unknown, from: Path): void {
  const [section, host = "", ...rest] = keys;
  const setting = [section, ...rest].join(".");
  if (value === null) return;
  if (setting === "mirrors.endpoint") setFor(to, host, "mirrors", value, from);
  else if (setting === "configs.tls.insecure_skip_verify") setFor(to, host, "insecure", value, from);
  else if (rest[0] === "auth")
    to.refuse(
      from,
      `${keys.join(".")}: Quorate stores no password`,
      "Use `username` and `passwordFile` under `registries`.",
    );
  else to.refuse(from, `${keys.join(".")} has no equivalent`, "`registries` takes mirrors, a CA and credentials.");
}
