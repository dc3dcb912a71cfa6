import { failure } from "@quorate/sdk/internal";
import type { Program } from "../programs/program.ts";
import { whyNotNats } from "./nats-version.ts";

/** The release that the tests run. The file names below follow its .goreleaser.yml. */
export const NATS_VERSION = "v2.15.3";
const ARCHITECTURES: Readonly<Record<string, string>> = { x64: "amd64", ia32: "386", ppc64: "ppc64le", arm: "arm7" };

export const releaseName = (): string =>
  `nats-server-${NATS_VERSION}-${process.platform}-${ARCHITECTURES[process.arch] ?? process.arch}`;

export const NATS_SERVER: Program = {
  name: "nats-server",
  version: NATS_VERSION,
  versionArguments: ["--version"],
  whyNot: whyNotNats,
  releases: "https://github.com/nats-io/nats-server/releases/download",
  files: {
    archive: `${NATS_VERSION}/${releaseName()}.tar.gz`,
    sums: `${NATS_VERSION}/SHA256SUMS`,
    binary: `${releaseName()}/nats-server`,
  },
  settings: { path: "nats.server", mirror: "nats.mirror" },
  missing: (message, hint) => failure("no-nats-server", message, hint),
};
