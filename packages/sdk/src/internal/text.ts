import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { refusal } from "../problem.ts";

/** Decodes a file as editors and shells save it: UTF-8 with or without a BOM, or UTF-16 as PowerShell writes it. */
export function decodeText(bytes: Buffer, source: string): string {
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
  // The decoder turns invalid bytes into U+FFFD. In valid UTF-8, that character is the author's own.
  const bad = text.search(isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  if (bad === -1) return text;
  const line = text.slice(0, bad).split("\n").length;
  throw refusal("not-text", `${source}:${line}: this is not UTF-8 text`, "Save the file as UTF-8.");
}
