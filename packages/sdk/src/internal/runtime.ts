/** What comes between `process.execPath` and a script, on Node and on Deno. */
export const runtimeArguments = (): string[] =>
  process.versions.deno ? ["run", "--allow-all", "--no-config", "--node-modules-dir=manual"] : [];
