// Translates kind's `containerdConfigPatches`. Only registry settings are supported.
import { parse as parseToml, type TomlError } from "smol-toml";
import { leavesOf } from "./fields.ts";
import { addRegistrySetting } from "./mirrors.ts";
import { type Path, type Translation, untranslatable } from "./translation.ts";

function tomlIn(source: string): unknown {
  try {
    return structuredClone(parseToml(source));
  } catch (error) {
    // The parser's message is not used: it quotes the source, which may hold a password.
    const { line, column } = error as TomlError;
    throw untranslatable(
      `is not TOML from its line ${line}, column ${column}`,
      "Check the quotes and brackets there, and that no key or table is given twice.",
    );
  }
}

export function addContainerdPatch(to: Translation, source: string, from: Path): void {
  for (const [keys, value] of leavesOf(tomlIn(source))) {
    const [top, , section, ...rest] = keys;
    if (top === "version") continue;
    if (section !== "registry")
      to.refuse(
        from,
        `${keys.join(".")} cannot be set: of containerd's settings, Quorate takes only registries`,
        "Build a node image that has it.",
      );
    else if (rest[0] === "config_path" && value === "/etc/containerd/certs.d")
      to.note(
        from,
        "is not needed, since nodes read /etc/containerd/certs.d anyway",
        "For a registry of your own, add --local-registry PORT.",
      );
    else addRegistrySetting(to, rest, value, from);
  }
}
