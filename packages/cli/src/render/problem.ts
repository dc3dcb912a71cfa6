import type { Finding, Problem } from "@quorate/sdk/internal";
import { joined } from "./terminal.ts";

function describeFinding({ file, line, column, path, message, hint }: Finding): string[] {
  const place = line === undefined ? undefined : [file, line, column].filter((part) => part !== undefined).join(":");
  return [`  ${joined(": ", place, path, message)}`, ...(hint ? [`    ${hint}`] : [])];
}

export const describeNote = (note: Finding): string => `Warning: ${describeFinding(note).join("\n").trimStart()}`;

/** Renders an error: its message and code, each finding with its position, and the hint. */
export function describeProblem({ code, message, hint, refused, findings = [] }: Problem): string {
  const advice = joined(" ", hint, refused && code !== "usage" && code !== "not-found" && "Nothing was changed.");
  const lines = advice === "" ? [] : advice.split("\n").map((line) => `  ${line}`);
  return [`Error: ${message}   [${code}]`, ...findings.flatMap(describeFinding), ...lines].join("\n");
}
