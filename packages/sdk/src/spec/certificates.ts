import { z } from "zod";
import { millisecondsIn } from "../time.ts";
import { some } from "./kubeadm.ts";
import * as value from "./values.ts";

const files = z.strictObject({
  certFile: value.localPath.describe("Its certificate in PEM, on the daemon's machine."),
  keyFile: value.localPath.describe("Its RSA or ECDSA key in PEM, with no passphrase."),
});

export type CaFiles = z.output<typeof files>;

const AUTO = "auto";
const AUTO_MARGIN_MS = millisecondsIn("30d");

const ownCa = value.orNone(files);

export const certificates = some({
  ca: ownCa.describe(
    "Your own CA or intermediate for the cluster. It is read at `create` and `certs rotate-ca`. `false` removes the key.",
  ),
  etcdCa: ownCa.describe("The same for etcd."),
  frontProxyCa: ownCa.describe("The same for the front proxy."),
  renewBefore: value
    .span("10s", "3650d", AUTO, value.NEVER)
    .describe(
      "How long before the certificates expire the daemon renews them: a time such as `60d`, `never`, or `auto`, which a new cluster gets. That is 30 days, or a third of their validity if that is less.",
    ),
});

interface Renewable {
  readonly certificates?: { readonly renewBefore?: string };
  readonly kubeadm?: { readonly clusterConfiguration?: { readonly certificateValidityPeriod?: string } };
}

export const renewsByDefault = (spec: Renewable): boolean => spec.certificates?.renewBefore === AUTO;

export const leafValidityOf = ({ kubeadm }: Renewable): string =>
  kubeadm?.clusterConfiguration?.certificateValidityPeriod ?? DEFAULT_VALIDITY.leaf;

/** Off where the key is omitted, since a renewal restarts nodes. */
export function renewalMarginOf(spec: Renewable): number | undefined {
  const { renewBefore = value.NEVER } = spec.certificates ?? {};
  if (renewBefore === AUTO) return Math.min(AUTO_MARGIN_MS, millisecondsIn(leafValidityOf(spec)) / 3);
  return renewBefore === value.NEVER ? undefined : millisecondsIn(renewBefore);
}

/** kubeadm's defaults. */
export const DEFAULT_VALIDITY = { leaf: "8760h", authority: "87600h" } as const;
