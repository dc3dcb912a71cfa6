import { z } from "zod";
import { localPath, rule } from "./values.ts";

export const isUrl = (text: string): boolean => /^[a-z][a-z0-9+.-]*:\/\//i.test(text);

const path = z
  .string()
  .check(
    rule((value) =>
      isUrl(value)
        ? [
            "is a URL, which needs a `sha256`, since what it serves may change",
            "Write it as `{url: URL, sha256: SUM}`. `curl -fsSL URL | sha256sum` prints the sum.",
          ]
        : undefined,
    ),
  )
  .pipe(localPath)
  .meta({ localPath: true });

/** The value is never quoted, since it may hold a password. */
const url = z.string().check(
  rule((value) => {
    if (!/^https?:\/\/\S+$/i.test(value) || !URL.canParse(value)) return ["must be a URL such as https://HOST/PATH"];
    const { username, password } = new URL(value);
    return username || password
      ? ["must not hold a user or a password, since the spec is stored", "Download the file, and list its path."]
      : undefined;
  }),
);

const remote = z.strictObject({
  url: url.describe("Where the daemon downloads it."),
  sha256: z
    .string()
    .regex(/^(sha256:)?[0-9a-f]{64}$/i, "must be 64 hexadecimal digits, as `sha256sum` prints them")
    .transform((sum) => sum.slice(-64).toLowerCase())
    .describe("The SHA-256 of its content. Any other content is refused."),
});

const inline = z.strictObject({
  name: z.string().min(1, "must not be empty").describe("What plans and errors call it."),
  content: z.string().describe("The YAML or JSON itself. It is masked wherever a spec is shown."),
});

export const manifests = z.array(z.union([path, remote, inline]));
