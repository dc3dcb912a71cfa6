// Finds the images that a version of kubeadm wants.
import { execFile } from "node:child_process";
import { chmod } from "node:fs/promises";
import { promisify } from "node:util";
import type { Call } from "../driver.ts";
import { failure, messageOf } from "../problem.ts";
import { KUBERNETES_IMAGES } from "./manifest.ts";
import type { WantedBundle } from "./official.ts";

const WITHIN_MS = 60_000;
const CONSTANTS = { "coredns/coredns": "CoreDNSVersion", pause: "PauseVersion", etcd: "DefaultEtcdVersion" };

export const constantsUrl = (kubernetes: string): string =>
  `https://github.com/kubernetes/kubernetes/raw/${kubernetes}/cmd/kubeadm/app/constants/constants.go`;

async function listedBy(kubeadm: string, kubernetes: string, signal: AbortSignal): Promise<string[]> {
  await chmod(kubeadm, 0o755);
  // Without a version, kubeadm would ask the internet for one.
  const argv = ["config", "images", "list", "--kubernetes-version", kubernetes];
  const { stdout } = await promisify(execFile)(kubeadm, argv, { env: {}, signal, timeout: WITHIN_MS });
  const images = stdout.match(/^[\w.-]+\/[\w./-]+:[\w.-]+$/gm);
  if (!images) throw new Error("it lists no images");
  return images;
}

function namedIn(constants: string, kubernetes: string): string[] {
  const others = Object.entries(CONSTANTS).map(([name, constant]) => {
    const tag = constants.match(new RegExp(`^\\s*${constant}\\s*= "([\\w.-]+)"`, "m"))?.[1];
    if (!tag) throw new Error(`Its constants.go has no ${constant}`);
    return `${name}:${tag}`;
  });
  return [...KUBERNETES_IMAGES.map((name) => `${name}:${kubernetes}`), ...others].map(
    (image) => `registry.k8s.io/${image}`,
  );
}

/** Asks the bundle's `kubeadm`. Where that cannot run, as on macOS, its source at the same tag is read instead. */
export async function kubeadmImages(
  { kubernetes, arch }: WantedBundle,
  kubeadm: string,
  read: (url: string) => Promise<string>,
  { signal, progress }: Call,
): Promise<string[]> {
  if (process.platform === "linux" && process.arch === (arch === "amd64" ? "x64" : arch)) {
    try {
      return await listedBy(kubeadm, kubernetes, signal);
    } catch (error) {
      signal.throwIfAborted();
      progress(`kubeadm does not run here: ${messageOf(error).trim().split("\n").at(-1)}`);
    }
  }
  progress("reading kubeadm's images from its source");
  try {
    return namedIn(await read(constantsUrl(kubernetes)), kubernetes);
  } catch (error) {
    signal.throwIfAborted();
    throw failure(
      "no-bundle",
      `kubeadm ${kubernetes} does not run on this machine, and its source did not tell its images. ${messageOf(error)}`,
      `Run \`quorate bundle create --kubernetes-version ${kubernetes} --arch ${arch}\` on Linux for ${arch}, and name that file in \`kubernetes.bundle\`.`,
    );
  }
}
