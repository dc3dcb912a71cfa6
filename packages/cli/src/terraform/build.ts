// Builds the provider with the user's Go, into a folder that Terraform and OpenTofu take as a mirror of their registries.
import { execFile } from "node:child_process";
import { createReadStream } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { BUILD, cannotWrite, errnoOf, failure, messageOf, refusal, writeDurably } from "@quorate/sdk/internal";

const REGISTRIES = ["registry.terraform.io", "registry.opentofu.org"];
const GET_GO = "Install the current Go from https://go.dev/dl/, or with your package manager, and run this again.";

async function go(args: readonly string[], cwd: string): Promise<string> {
  // The user's settings for other projects must not make it a program for another machine.
  const env = { ...process.env, CGO_ENABLED: "0", GOWORK: "off", GOOS: "", GOARCH: "" };
  try {
    return (await promisify(execFile)("go", args, { cwd, env })).stdout;
  } catch (error) {
    if (errnoOf(error) === "ENOENT")
      throw refusal("needs-go", "The provider is built with Go, which is not on the PATH", GET_GO);
    const said = (error as { stderr?: string }).stderr?.replace(/^go: downloading .*\n/gm, "").trim();
    const hint = `The first build downloads modules through GOPROXY. If Go is too old: ${GET_GO}`;
    throw failure("build-failed", `Go cannot build the provider: ${said || messageOf(error)}`, hint);
  }
}

/** `attributes` takes the place of the source's `attributes.json`. Returns the installed programs. */
export async function buildProvider(source: string, attributes: string, mirror: string): Promise<string[]> {
  const platform = (await go(["env", "GOHOSTOS", "GOHOSTARCH"], source)).trim().replace(/\s+/, "_");
  const work = await mkdtemp(join(tmpdir(), "quorate-provider-"));
  const [program, ours, overlay] = [join(work, "provider"), join(work, "attributes.json"), join(work, "overlay.json")];
  try {
    await writeFile(ours, attributes);
    await writeFile(overlay, JSON.stringify({ Replace: { "internal/spec/attributes.json": ours } }));
    await go(["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-overlay", overlay, "-o", program], source);
    const file = join("quorate/quorate", BUILD.version, platform, `terraform-provider-quorate_v${BUILD.version}`);
    const paths = REGISTRIES.map((registry) => join(mirror, registry, file));
    for (const path of paths) {
      await mkdir(dirname(path), { recursive: true }).catch(cannotWrite(path));
      await writeDurably(path, createReadStream(program), { mode: 0o755 });
    }
    return paths;
  } finally {
    await rm(work, { recursive: true });
  }
}
