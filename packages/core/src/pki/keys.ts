import { generateKeyPair, type KeyPairKeyObjectResult } from "node:crypto";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import type { ClusterConfiguration } from "@quorate/sdk/internal";
import pLimit from "p-limit";

export type Algorithm = NonNullable<ClusterConfiguration["encryptionAlgorithm"]>;

const generate = promisify(generateKeyPair);
/** Generating an RSA key occupies one of Node's four worker threads for long, and file I/O needs them too. */
const limitRsa = pLimit(Math.max(1, Math.min(3, availableParallelism() - 1)));

export function generateKeys(algorithm: Algorithm): Promise<KeyPairKeyObjectResult> {
  const size = algorithm.replace(/\D/g, "");
  return algorithm.startsWith("RSA")
    ? limitRsa(() => generate("rsa", { modulusLength: Number(size) }))
    : generate("ec", { namedCurve: `P-${size}` });
}

/** In the forms that kubeadm writes. */
export const privatePem = ({ privateKey }: Pick<KeyPairKeyObjectResult, "privateKey">): string =>
  String(privateKey.export({ format: "pem", type: privateKey.asymmetricKeyType === "rsa" ? "pkcs1" : "sec1" }));
