import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Flags } from "@oclif/core";
import { DEFAULT_KUBERNETES_VERSION, exactVersion, formatBytes, mirrorUrl, refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { Draft } from "../../file/draft.ts";
import { outputFlag } from "../../flags.ts";
import { tell } from "../../render/terminal.ts";

/** oclif's own URL flag would print a faulty value, with its password. */
function checkedMirror(flag: string, url: string | undefined): string | undefined {
  const [issue] = mirrorUrl.optional().safeParse(url).error?.issues ?? [];
  if (issue) throw refusal("usage", `--${flag} ${issue.message}`);
  return url;
}

export class BundleCreate extends QuorateCommand {
  static override summary = "Make one archive of Kubernetes, containerd and their images, for hosts with no internet.";
  static override description =
    "Each download is checked against its published checksum, resumed if it breaks off, and cached. It needs no daemon.";
  static override examples = [
    `quorate bundle create --kubernetes-version ${DEFAULT_KUBERNETES_VERSION} --arch arm64`,
    {
      description: "From your own files:",
      command: `quorate bundle create --kubernetes-version ${DEFAULT_KUBERNETES_VERSION} --from ./parts -o bundle.tar`,
    },
  ];
  static override flags = {
    "kubernetes-version": Flags.string({
      summary: "The exact version.",
      default: DEFAULT_KUBERNETES_VERSION,
      helpValue: "VERSION",
    }),
    arch: Flags.option({
      summary: "The hosts' architecture. The default is amd64, or that of --from.",
      options: ["amd64", "arm64"] as const,
    })(),
    from: Flags.string({ summary: "A folder with bin/, cni/ and images/, instead of downloads.", helpValue: "DIR" }),
    vip: Flags.boolean({
      summary: "Include keepalived, which only `api.vip` needs. On by default.",
      default: true,
      allowNo: true,
    }),
    output: outputFlag({ summary: "The file to write. The default is quorate-VERSION-ARCH.tar." }),
    mirror: Flags.string({
      summary: "Download from this mirror, which serves each file at URL/HOST/PATH.",
      env: "QUORATE_MIRROR",
      helpValue: "URL",
    }),
    "registry-mirror": Flags.string({
      summary: "Pull every image from this registry.",
      env: "QUORATE_REGISTRY_MIRROR",
      helpValue: "URL",
    }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(BundleCreate);
    const spec = await new Draft(undefined, {
      name: "bundle",
      "kubernetes-version": flags["kubernetes-version"],
    }).check("new");
    const version = exactVersion(spec.kubernetes?.version ?? "");
    const { contentsOf, downloadContents, manifestOf, packBundle } = await import("@quorate/sdk/bundle");

    const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "quorate");
    const sources = {
      cache,
      mirror: checkedMirror("mirror", flags.mirror),
      registryMirror: checkedMirror("registry-mirror", flags["registry-mirror"]),
    };
    const call = { signal: new AbortController().signal, progress: tell };
    const arch = flags.arch ?? (flags.from ? undefined : "amd64");
    const contents = flags.from
      ? await contentsOf(flags.from)
      : await downloadContents({ kubernetes: version, arch: arch ?? "amd64", vip: flags.vip }, sources, call);

    const manifest = await manifestOf(contents, version, arch);
    const path = resolve(flags.output ?? `quorate-${version}-${manifest.arch}.tar`);
    await packBundle(contents, manifest, path);
    const bytes = manifest.files.reduce((sum, { size }) => sum + size, 0);
    this.print({ path, manifest }, `Wrote ${path}: Kubernetes ${version} for ${manifest.arch}, ${formatBytes(bytes)}.`);
  }
}
