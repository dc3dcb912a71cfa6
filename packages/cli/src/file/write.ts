import { stringify } from "yaml";
import { escapeVariables } from "./variables.ts";

/** Escapes `${` throughout a spec, so that it reads back unchanged from a cluster file. */
export const escaped = (spec: unknown): unknown => JSON.parse(escapeVariables(JSON.stringify(spec)));

export const specAsFile = (spec: unknown): string => stringify(escaped(spec), { lineWidth: 0 });
