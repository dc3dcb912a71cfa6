import type { FullSpec } from "@quorate/sdk/internal";
import type { ClusterRecord } from "./record.ts";

/** With `--anonymous-auth=false`, even `/livez` and `/readyz` need credentials. Go has six ways to write false. */
export const refusesAnonymous = ({ kubeadm }: Pick<FullSpec, "kubeadm">): boolean =>
  /^(false|f|0)$/i.test(
    kubeadm?.clusterConfiguration?.apiServer?.extraArgs?.findLast(({ name }) => name === "anonymous-auth")?.value ?? "",
  );

/** The rollout gives the balancers' health checks a new certificate, or takes away one that they no longer need. */
export const renewsHealthChecks = ({ spec, roll: rollout }: ClusterRecord): boolean =>
  rollout !== undefined && [spec, rollout.before ?? {}].some(refusesAnonymous);
