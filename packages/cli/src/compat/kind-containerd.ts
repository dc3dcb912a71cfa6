// Translates kind's `containerdConfigPatches`. Their registries go to `registries`, and the rest stays a patch.
import { readPatch } from "@quorate/driver-docker/settings";
import { leavesOf } from "./fields.ts";
import { addRegistrySetting } from "./mirrors.ts";
import { type Path, type Translation, untranslatable } from "./translation.ts";

export function addContainerdPatch(to: Translation, source: string, from: Path): void {
  const patch = readPatch(source);
  if ("fault" in patch) throw untranslatable(...patch.fault);
  if (patch.rest) to.add(["driver", "containerdConfigPatches"], patch.rest, from);
  for (const [keys, value] of patch.registries.flatMap((table) => [...leavesOf(table)])) {
    if (keys[0] === "config_path" && value === "/etc/containerd/certs.d")
      to.note(
        from,
        "`config_path` is not needed, since nodes read /etc/containerd/certs.d anyway",
        "For a registry of your own, add --local-registry PORT.",
      );
    else addRegistrySetting(to, keys, value, from);
  }
}
