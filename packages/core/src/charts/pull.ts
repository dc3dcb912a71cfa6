// Downloads a chart from a URL, a repository or an OCI registry.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type ChartSpec, isLoopback, parseJson, z } from "@quorate/sdk/internal";
import { fetchFile } from "../session/downloads.ts";
import { LARGEST_BYTES } from "../session/sources.ts";
import { HelmError, type Workspace } from "./helm.ts";

const repositories = z.array(z.object({ name: z.string(), url: z.string() }));

const trimmed = (url: string): string => url.replace(/\/+$/, "");

/** The name under which the user has added this repository. Helm uses its login and its CA only by that name. */
async function addedAs(workspace: Workspace, repo: string, signal: AbortSignal): Promise<string | undefined> {
  // Helm 3 fails if there are none.
  const listed = await workspace.run(["repo", "list", "--output=json"], signal).catch(() => "[]");
  return repositories.safeParse(parseJson(listed)).data?.find(({ url }) => trimmed(url) === trimmed(repo))?.name;
}

/** The arguments that tell `helm pull` where the chart is. */
function locate({ chart, repo }: ChartSpec, added: string | undefined): string[] {
  if (repo === undefined) return ["--", chart];
  if (added !== undefined) return ["--", `${added}/${chart}`];
  return repo.startsWith("oci://") ? ["--", `${trimmed(repo)}/${chart}`] : [`--repo=${repo}`, "--", chart];
}

export async function pull(workspace: Workspace, chart: ChartSpec, to: string, signal: AbortSignal): Promise<void> {
  // A URL's query may hold a token, which must be in no argument.
  if (!chart.repo && /^https?:.*\?/.test(chart.chart))
    return writeFile(join(to, "chart.tgz"), await fetchFile(chart.chart, LARGEST_BYTES, signal));
  const added = chart.repo && (await addedAs(workspace, chart.repo, signal));
  if (added) await workspace.run(["repo", "update", "--", added], signal);
  // Given a URL, Helm would want the index of every repository that the user has added.
  const env = added ? {} : { HELM_REPOSITORY_CONFIG: join(workspace.folder, "no-repositories.yaml") };
  const version = chart.version === undefined ? [] : [`--version=${chart.version}`];
  const args = [`--destination=${to}`, ...version, ...locate(chart, added)];
  await workspace.run(["pull", ...args], signal, env).catch((error: unknown) => {
    // A registry on this machine, such as `localRegistry`, may do without TLS.
    const isPlain = error instanceof HelmError && error.message.includes("HTTP response to HTTPS client");
    if (!isPlain || !isLoopback(new URL(chart.repo ?? chart.chart).hostname)) throw error;
    return workspace.run(["pull", "--plain-http", ...args], signal, env);
  });
}
