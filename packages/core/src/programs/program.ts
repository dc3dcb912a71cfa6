/** A program that the daemon runs on its own machine, and downloads if none is installed. */
export interface Program {
  readonly name: string;
  /** The release to download, such as "v1.2.3". */
  readonly version: string;
  readonly versionArguments: readonly string[];
  /** Its variables, if not the daemon's own. */
  environment?(): NodeJS.ProcessEnv;
  /** Why the build that printed this version will not do, worded to follow a colon. */
  whyNot(reported: string): string | undefined;
  /** The URL that a mirror replaces. */
  readonly releases: string;
  /** The release's tar.gz and its checksums, below `releases`, and the program's path in that archive. */
  readonly files: { readonly archive: string; readonly sums: string; readonly binary: string };
  /** The keys in config.yaml that name the program's path, and a mirror. */
  readonly settings: { readonly path: string; readonly mirror: string };
  /** The error for a program that is missing or unusable. */
  missing(message: string, hint: string): Error;
}
