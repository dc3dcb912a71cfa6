import { refusal } from "./problem.ts";

/** Reads a file as editors and shells save it: UTF-8 with or without its mark, or UTF-16 as PowerShell writes it. */
export function decodeText(bytes: Buffer, source: string): string {
  const mark = bytes.subarray(0, 2).toString("hex");
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  const decode = (fatal: boolean): string => new TextDecoder(encoding, { fatal }).decode(bytes).replace(/\r\n?/g, "\n");
  let text: string;
  let bad: number;
  try {
    text = decode(true);
    bad = text.indexOf("\0");
  } catch {
    text = decode(false);
    bad = text.search(/[\0\uFFFD]/);
  }
  if (bad === -1) return text;
  const line = text.slice(0, bad).split("\n").length;
  throw refusal("not-text", `${source}:${line}: this is not UTF-8 text`, "Save the file as UTF-8.");
}
