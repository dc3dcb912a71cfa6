/** The arguments that `process.execPath` needs before a script's path, on Node and on Deno. */
export const runtimeArguments = (): string[] =>
  process.versions.deno ? ["run", "--allow-all", "--no-config", "--node-modules-dir=manual"] : [];
