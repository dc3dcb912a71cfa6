// The cluster file's `security`, and what its keys mean beside the user's own flags for the API server.
import { z } from "zod";
import { type ClusterConfiguration, some } from "./kubeadm.ts";
import * as value from "./values.ts";

export const AUDIT_DAYS = 30;

const oneLine = value.text.pipe(z.string().regex(/^[^\p{Cc}$]{1,255}$/u, "must be one line with no `$`"));

/** Kubernetes' own rule for an issuer. The value is not quoted, since it may hold a password. */
const issuer = z
  .string()
  .check(
    value.rule((url) =>
      /^https:\/\/[^\s@?#$]+$/.test(url) && URL.canParse(url)
        ? undefined
        : ["must be an https:// URL with no login, query or fragment", "Copy the `iss` of one of its tokens."],
    ),
  );

const oidc = z.strictObject({
  issuer: issuer.describe("The provider's URL, exactly as its tokens have it in `iss`."),
  clientId: oneLine.describe("The client for which tokens must have been issued."),
  caFile: value.localPath.optional().describe("The provider's CA in PEM, if the servers do not trust it."),
  usernameClaim: oneLine.optional().describe("The claim that names the user, after `oidc:`. The default is `sub`."),
  groupsClaim: oneLine.optional().describe("The claim that lists groups, each after `oidc:`. The default is `groups`."),
});

const audit = some({
  policyFile: value.localPath.describe("Your own audit policy, on the daemon's machine."),
  days: value.whole(1, 3650).describe(`How long to keep the log's older files. The default is ${AUDIT_DAYS}.`),
});

export const security = some({
  encryptSecrets: z.boolean().describe("Encrypt Secrets in etcd. It is on in a new cluster."),
  audit: z
    .union([z.boolean(), audit])
    .describe("Keep an audit log on each server: `true`, `false`, or options. It is on in a new cluster."),
  verifyKubelets: z
    .boolean()
    .describe("Have the API servers verify kubelets' certificates. It is on in a new cluster."),
  harden: z.boolean().describe("Set the CIS benchmark's other flags and file modes. It is on in a new cluster."),
  oidc: value.orNone(oidc).describe("Accept the tokens of an OpenID Connect provider. `false` removes it."),
});

export type Security = z.output<typeof security>;

/** A user who gives the API server one of these flags has their own settings in place of that key. */
export const RIVAL_FLAGS = {
  encryptSecrets: /^encryption-provider-config$/,
  audit: /^audit-policy-file$/,
  verifyKubelets: /^kubelet-certificate-authority$/,
  oidc: /^(authentication-config|oidc-issuer-url)$/,
} as const satisfies Partial<Record<keyof Security, RegExp>>;

export function rivalFlagOf(
  spec: { readonly kubeadm?: { readonly clusterConfiguration?: ClusterConfiguration } },
  key: keyof Security,
): { name: string; value: string } | undefined {
  const flags = spec.kubeadm?.clusterConfiguration?.apiServer?.extraArgs;
  return key === "harden" ? undefined : flags?.find(({ name }) => RIVAL_FLAGS[key].test(name));
}
