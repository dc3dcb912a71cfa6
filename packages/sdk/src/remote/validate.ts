import type { z } from "zod";
import type { DriverSchemas } from "../driver.ts";
import { schemaFault } from "../internal/parse-errors.ts";
import type { Reply, Request } from "./protocol.ts";

const MOST_ISSUES = 50;

/** Validates a cluster's settings with the driver's own schemas. */
export function settingsIssues(
  driver: DriverSchemas,
  { settings, machines }: Request<"validate">,
): Reply<"validate">["issues"] {
  const issuesOf = (schema: z.ZodObject, value: unknown, ...above: (string | number)[]) =>
    (schema.safeParse(value).error?.issues ?? []).map((issue) => ({
      path: [...above, ...(issue.path as (string | number)[])],
      message: schemaFault(issue),
      hint: issue.code === "custom" ? issue.params?.hint : undefined,
    }));
  return [
    ...issuesOf(driver.settings, settings, "settings"),
    ...machines.flatMap((machine, index) => issuesOf(driver.machineSettings, machine, "machines", index)),
  ].slice(0, MOST_ISSUES);
}
