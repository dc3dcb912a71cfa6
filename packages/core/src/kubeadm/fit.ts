import { type FullSpec, failure, findingOf, meetsVersion, tooNewKeys, whyTooOld } from "@quorate/sdk/internal";

/** Checks the version that a node turns out to have, which an image or a bundle may have decided. */
export function assertVersionFits(spec: FullSpec, node: string, version: string): void {
  const asked = spec.kubernetes?.version;
  if (asked && !meetsVersion(version, asked))
    throw failure(
      "version-mismatch",
      `Kubernetes ${asked} was asked for, but ${node} has ${version}`,
      "Change the version or the image.",
    );
  const tooOld = whyTooOld(version);
  if (tooOld)
    throw failure(
      "version-mismatch",
      `The image or bundle of ${node} cannot be used. Kubernetes ${tooOld}`,
      "Delete the cluster, and create it from a later one.",
    );
  // With a version in the spec, its keys were checked before any machine was touched.
  const [key] = asked ? [] : [...tooNewKeys(spec, version)].map(findingOf);
  if (key)
    throw failure(
      "version-mismatch",
      `${key.path} ${key.message}, which ${node} has`,
      `${key.hint} Then delete the cluster, and create it again.`,
    );
}
