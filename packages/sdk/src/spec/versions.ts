import { z } from "zod";
import { quote } from "../json.ts";
import { refusal } from "../problem.ts";
import { rule } from "./values.ts";

/** kubeadm's v1beta4 configuration begins here. */
const OLDEST_MINOR = 31;
const TESTED_MINORS = [33, 34];
export const DEFAULT_KUBERNETES_VERSION = "v1.34.3";

export const minorOf = (version: string): number => Number(version.split(".")[1]);

export const untestedNote = (version: string | undefined): string[] =>
  version && !TESTED_MINORS.includes(minorOf(version))
    ? [`Kubernetes ${version} is untested: Quorate has not been run with it`]
    : [];

/** `v1.34` is met by any of its patches. */
export const meetsVersion = (exact: string, wanted: string): boolean =>
  exact === wanted || exact.startsWith(`${wanted}.`);

export const kubernetesVersion = z
  .union([z.string(), z.number()])
  .transform((value) => String(value).trim().replace(/^v?/i, "v"))
  .check(
    rule((version) => {
      const hint = `Use one such as ${DEFAULT_KUBERNETES_VERSION}.`;
      if (!/^v1\.\d+(\.\d+(-[0-9a-z.]+)?)?$/.test(version))
        return [`${quote(version.slice(1))} is not a Kubernetes version`, hint];
      return minorOf(version) < OLDEST_MINOR
        ? [`${version} is too old: the oldest is v1.${OLDEST_MINOR}`, hint]
        : undefined;
    }),
  );

/** Downloads need a full version. A minor alone is enough only if it is that of the default version. */
export function exactVersion(version: string): string {
  if (meetsVersion(DEFAULT_KUBERNETES_VERSION, version)) return DEFAULT_KUBERNETES_VERSION;
  if (version.split(".").length > 2) return version;
  throw refusal("usage", `A bundle needs a full Kubernetes version, not ${version}`, `Give one, such as ${version}.0.`);
}
