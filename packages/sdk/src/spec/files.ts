// The cluster file's `files`.
import { z } from "zod";
import { absolutePath, localPath, rule } from "./values.ts";

const file = z
  .strictObject({
    source: localPath
      .optional()
      .describe("A file on the daemon's machine. In a cluster file, it may be relative to that file."),
    content: z
      .string()
      .optional()
      .describe("The text itself, instead of `source`. It is masked wherever a spec is shown."),
    path: absolutePath.describe("Where it goes on each node."),
    mode: z
      .union([z.string(), z.number()])
      .transform(String)
      .pipe(z.string().regex(/^0?[0-7]{3}$/, 'must be an octal mode such as "0644"'))
      .optional()
      .describe("Its mode. The default is `0600`."),
    on: z.enum(["servers", "agents", "all"]).optional().describe("Which nodes get it. The default is `all`."),
  })
  .check(
    rule(({ source, content }) =>
      (source === undefined) === (content === undefined) ? ["needs either `source` or `content`"] : undefined,
    ),
  );

export const files = z.array(file);
