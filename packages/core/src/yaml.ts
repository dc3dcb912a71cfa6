import { stringify } from "yaml";

/** Go reads YAML 1.1, in which a bare `no` or `010` is not text. */
export const toYaml = (value: unknown): string =>
  stringify(value, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false });
