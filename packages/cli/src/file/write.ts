import { stringify } from "yaml";
import { escapeVariables } from "./variables.ts";

/** So that it reads as itself when it is saved as a cluster file. */
export const escaped = (spec: unknown): unknown => JSON.parse(escapeVariables(JSON.stringify(spec)));

export const specAsFile = (spec: unknown): string => stringify(escaped(spec), { lineWidth: 0 });
