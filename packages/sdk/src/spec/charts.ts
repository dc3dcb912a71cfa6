// The cluster file's `charts`.
import { z } from "zod";
import { quote } from "../json.ts";
import { isUrl } from "./manifests.ts";
import { absolutePath, localPath, name, rule, span, text } from "./values.ts";

const MOST_CHARTS = 200;

/** The value is never quoted, since it may hold a password. */
function faultOfUrl(url: string, schemes: readonly string[]): [string, string?] | undefined {
  if (!URL.canParse(url) || /\s/.test(url) || !schemes.some((scheme) => url.startsWith(`${scheme}://`)))
    return [`must be a URL that begins with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`];
  const { username, password } = new URL(url);
  if (!username && !password) return undefined;
  return [
    "must not hold a user or a password, since the spec is stored",
    "Log in with `helm registry login` or `helm repo add`, as the daemon's user.",
  ];
}

const fields = z.strictObject({
  name: name(53, "as for any release").describe("The release's name."),
  chart: z
    .string()
    .min(1)
    .describe(
      "A folder or a .tgz archive, which may be relative to the cluster file; the URL of an archive; `oci://HOST/PATH`; or a chart's name in `repo`.",
    ),
  repo: z
    .string()
    .check(rule((url) => faultOfUrl(url, ["https", "http", "oci"])))
    .optional()
    .describe("The URL of the repository that has the chart."),
  version: text
    .pipe(z.string().regex(/^[\w^~<>=!*][\w^~<>=!*.+|, -]*$/, "must be a version such as 1.2.3, or a range"))
    .optional()
    .describe("In a repository or a registry: a version or a range. The default is the newest when it is first read."),
  namespace: name(63, "as for any namespace")
    .optional()
    .describe("The release's namespace, which is made if it is missing. The default is `default`."),
  valuesFiles: z
    .array(localPath)
    .optional()
    .describe("Files of values, of which later ones win. In a cluster file, they may be relative to that file."),
  values: z.record(z.string(), z.unknown()).optional().describe("Values, which win over those in `valuesFiles`."),
  wait: z.boolean().optional().describe("Wait until what it installs is ready. The default is `true`."),
  timeout: span("1s", "25m").optional().describe("How long Helm waits for that, and for each hook. The default is 5m."),
  podNetwork: z
    .boolean()
    .optional()
    .describe(
      "With `cni: none`: it brings the pod network, and so goes in before nodes are Ready. If no chart has this key, the first one does.",
    ),
});

export type ChartSpec = z.output<typeof fields>;

export const isLocalChart = ({ chart, repo }: Pick<ChartSpec, "chart" | "repo">): boolean =>
  repo === undefined && !isUrl(chart);

function faultOfSource({ chart, repo }: ChartSpec): [string, string?] | undefined {
  if (repo !== undefined)
    return /^\w[\w.-]*$/.test(chart)
      ? undefined
      : ["must be a chart's name, since there is a `repo`", "For a folder, an archive or a URL, leave `repo` out."];
  if (isUrl(chart)) return faultOfUrl(chart, ["oci", "https", "http"]);
  if (absolutePath.safeParse(chart).success) return undefined;
  return [`must be an absolute path or a URL, not ${quote(chart)}`, "For a chart in a repository, add `repo: URL`."];
}

const chart = fields.check(({ value, issues }) => {
  const fault = (key: keyof ChartSpec, message: string, hint?: string): number =>
    issues.push({ code: "custom", input: value, path: [key], message, params: { hint } });
  const ofSource = faultOfSource(value);
  if (ofSource) fault("chart", ...ofSource);
  else if (value.version !== undefined && value.repo === undefined && !value.chart.startsWith("oci://"))
    fault("version", "is only for a chart in a repository or a registry", "Add `repo: URL`, or remove `version`.");
});

export const charts = z
  .array(chart)
  .max(MOST_CHARTS)
  .check(({ value, issues }) => {
    for (const [index, { name }] of value.entries())
      if (value.findIndex((other) => other.name === name) < index)
        issues.push({ code: "custom", input: name, path: [index, "name"], message: `${quote(name)} is given twice` });
  });
