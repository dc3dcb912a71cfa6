import { bech32 } from "@scure/base";
import { z } from "zod";

/** An age public key. Its Bech32 checksum catches a typo now, and not when a snapshot has to be decrypted. */
export const ageRecipient = z
  .string()
  .regex(/^age1[02-9ac-hj-np-z]{58}$/, { error: 'must be an age public key, which begins with "age1"', abort: true })
  .refine((key) => bech32.decodeUnsafe(key), "must be an age public key, and this one's checksum shows a mistake");
