import { z } from "zod";

export const findingSchema = z.object({
  path: z.string().optional().describe("Where in the spec, such as `servers[0].name`."),
  file: z.string().optional(),
  line: z.number().optional(),
  column: z.number().optional(),
  code: z.string().optional(),
  message: z.string(),
  hint: z.string().optional(),
});

/** A secret that the daemon lacks. */
export const needSchema = z.object({
  secret: z.string().describe("Its name in `secrets`."),
  prompt: z.string(),
  consent: z.string().optional().describe("For a question of yes or no: the value that means yes."),
});

export const problemSchema = z.object({
  code: z.string(),
  message: z.string(),
  hint: z.string().optional(),
  retryable: z
    .boolean()
    .describe("The outcome is unknown or the cause may pass, so the same call is worth another try."),
  refused: z.boolean().optional().describe("Nothing was changed."),
  findings: z.array(findingSchema).optional().describe("Each of several faults that were found together."),
  needs: z.array(needSchema).optional().describe("The missing secrets. Send them, and repeat the call."),
});

export type Finding = z.infer<typeof findingSchema>;
export type Need = z.infer<typeof needSchema>;
export type Problem = z.infer<typeof problemSchema>;

export class ProblemError extends Error {
  override readonly name = "ProblemError";

  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export const problem = (code: string, message: string, hint?: string): Problem => ({
  code,
  message,
  ...(hint === undefined ? {} : { hint }),
  retryable: false,
});

export const failure = (code: string, message: string, hint?: string): ProblemError =>
  new ProblemError(problem(code, message, hint));

export const refusal = (code: string, message: string, hint?: string): ProblemError =>
  new ProblemError({ ...problem(code, message, hint), refused: true });

/** A transport failure: the call may or may not have taken effect. */
export const unknownOutcome = (code: string, message: string, hint?: string): ProblemError =>
  new ProblemError({ ...problem(code, message, hint), retryable: true });

export const needsCredentials = (message: string, hint: string, needs: Need[]): ProblemError =>
  new ProblemError({ ...problem("needs-credentials", message, hint), needs });

/** Duck typing, since a driver may have its own copy of this package and `instanceof` would fail. */
export function problemOf(error: unknown): Problem {
  const carried = problemSchema.safeParse((error as { problem?: unknown } | null)?.problem);
  if (carried.success) return carried.data;
  const path = (error as NodeJS.ErrnoException | null)?.path;
  return problem("unexpected", path ? `${path}: ${fileFault(error)}` : messageOf(error));
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message || (errnoOf(error) ?? error.name) : String(error);

export const errnoOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | null)?.code;

/** For `.catch`: returns `undefined` for a file that does not exist, and rethrows any other error. */
export function ifAbsent(error: unknown): undefined {
  if (errnoOf(error) !== "ENOENT") throw error;
}

const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EEXIST: "it exists already",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
  ENOSPC: "the disk is full",
  EROFS: "the disk is read-only",
  ERR_INVALID_ARG_VALUE: "its name is not valid",
};

/** Why a file cannot be read or written, worded to follow its path. */
export const fileFault = (error: unknown): string => FILE_FAULTS[errnoOf(error) ?? ""] ?? messageOf(error);
