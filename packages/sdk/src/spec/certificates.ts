import { z } from "zod";
import { millisecondsIn } from "../time.ts";
import { some } from "./kubeadm.ts";
import * as value from "./values.ts";

const files = z.strictObject({
  certFile: value.localPath.describe("Its certificate in PEM, on the daemon's machine."),
  keyFile: value.localPath.describe("Its RSA or ECDSA key in PEM, with no passphrase."),
});

export type CaFiles = z.output<typeof files>;

const ownCa = value.orNone(files);

export const certificates = some({
  ca: ownCa.describe(
    "Your own CA or intermediate for the cluster. It is read at `create` and `certs rotate-ca`. `false` removes the key.",
  ),
  etcdCa: ownCa.describe("The same for etcd."),
  frontProxyCa: ownCa.describe("The same for the front proxy."),
  renewBefore: value
    .span("10s", "3650d", value.NEVER)
    .describe("Let the daemon renew the certificates this long before they expire, such as `30d`, or `never`."),
});

export const renewalMarginOf = (spec: {
  readonly certificates?: z.output<typeof certificates>;
}): number | undefined => {
  const { renewBefore = value.NEVER } = spec.certificates ?? {};
  return renewBefore === value.NEVER ? undefined : millisecondsIn(renewBefore);
};

/** kubeadm's defaults. */
export const DEFAULT_VALIDITY = { leaf: "8760h", authority: "87600h" } as const;
