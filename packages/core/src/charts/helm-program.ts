import { failure } from "@quorate/sdk/internal";
import semver from "semver";
import type { Program } from "../programs/program.ts";

/** A tag of github.com/helm/helm. The URL and the file names follow its scripts/get-helm-4 and its Makefile. */
const VERSION = "v4.2.4";
const ARCHITECTURES: Readonly<Record<string, string>> = { x64: "amd64", ia32: "386", ppc64: "ppc64le" };
const PLATFORM = `${process.platform}-${ARCHITECTURES[process.arch] ?? process.arch}`;
const ARCHIVE = `helm-${VERSION}-${PLATFORM}.tar.gz`;

/** Older ones cannot label a release, or lose its labels in a rollback. */
const USABLE = ">=3.14 <5";

/** These only say where the user's logins and repositories are. Others could name another cluster. */
const KEPT = /^HELM_(CONFIG_HOME|REGISTRY_CONFIG|REPOSITORY_CONFIG)$/;
export const inherited = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(HELM_|KUBE)/.test(name) || KEPT.test(name)));

export const HELM: Program = {
  name: "helm",
  version: VERSION,
  versionArguments: ["version", "--short"],
  environment: inherited,
  whyNot: (reported) =>
    semver.satisfies(semver.coerce(reported) ?? "0.0.0", USABLE)
      ? undefined
      : `it is "${reported.trim()}", and Helm 4, or Helm 3 from 3.14 on, is needed`,
  releases: "https://get.helm.sh",
  files: { archive: ARCHIVE, sums: `${ARCHIVE}.sha256`, binary: `${PLATFORM}/helm` },
  settings: { path: "helm.path", mirror: "helm.mirror" },
  missing: (message, hint) => failure("no-helm", message, hint),
};
