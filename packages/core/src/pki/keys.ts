import { generateKeyPair, type KeyPairKeyObjectResult } from "node:crypto";
import { promisify } from "node:util";
import type { ClusterConfiguration } from "@quorate/sdk/internal";

export type Algorithm = NonNullable<ClusterConfiguration["encryptionAlgorithm"]>;

const generate = promisify(generateKeyPair);

export function generateKeys(algorithm: Algorithm): Promise<KeyPairKeyObjectResult> {
  const size = algorithm.replace(/\D/g, "");
  return algorithm.startsWith("RSA")
    ? generate("rsa", { modulusLength: Number(size) })
    : generate("ec", { namedCurve: `P-${size}` });
}

/** In the forms that kubeadm writes. */
export const privatePem = ({ privateKey }: KeyPairKeyObjectResult): string =>
  String(privateKey.export({ format: "pem", type: privateKey.asymmetricKeyType === "rsa" ? "pkcs1" : "sec1" }));
