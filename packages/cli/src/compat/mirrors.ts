// Translates registry settings in containerd's legacy format, which k3s's registries.yaml also uses.
import type { Registry } from "@quorate/sdk/internal";
import type { Path, Translation } from "./translation.ts";

export const registriesIn = (to: Translation): Registry[] => (to.get(["registries"]) ?? []) as Registry[];

export function setFor(to: Translation, host: string, key: keyof Registry, value: unknown, from: Path): void {
  const indexOf = (): number => registriesIn(to).findIndex((each) => each.host === host);
  if (indexOf() === -1) to.add(["registries"], { host }, from);
  to.set(["registries", indexOf(), key], value, from);
}

/** `keys` is one value's path, from `mirrors` or `configs`. Errors omit the value, which may be a password. */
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

/** Reports mirrors that would not work as in kind or k3d. Call it after every registry has been added. */
export function checkMirrors(to: Translation): void {
  const all = registriesIn(to);
  for (const [index, { host, mirrors }] of all.entries()) {
    const from = to.originOf(["registries", index, "mirrors"]) ?? [];
    const urls = [mirrors ?? []].flat().flatMap((url) => (URL.canParse(url) ? new URL(url) : []));
    for (const url of urls) {
      if (/^(kind|k3d)-/.test(url.hostname) && !to.get(["driver", "network"]))
        to.note(
          from,
          `the nodes do not know the name ${url.hostname}`,
          "Use --local-registry PORT, or name its Docker network in `driver.network`, or run `docker network connect quorate-NAME CONTAINER`.",
        );
      if (
        url.protocol === "https:" &&
        all.some((other) => other.insecure && other.host === url.host && other.host !== host)
      )
        to.refuse(
          from,
          `the mirror ${url.host} cannot have TLS settings of its own`,
          `Give ${host} a \`caFile\` or \`insecure\` under \`registries\`, which applies to its mirrors too.`,
        );
    }
  }
}
