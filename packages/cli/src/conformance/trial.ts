// Builds the conformance kit's input from the arguments of `quorate driver test`.
import { CHECK_IDS, type Skips, type Subject, Trial } from "@quorate/sdk/conformance";
import { nodesOf, ProblemError, problemOf, quote, refusal, secretPrefix } from "@quorate/sdk/internal";
import { driverDefaults, secretsFromEnvironment } from "../drivers.ts";
import { Draft } from "../file/draft.ts";
import { importDriver, sourceOf } from "../third-party.ts";

export function skipsOf(ids: readonly string[]): Skips {
  const unknown = ids.find((id) => !CHECK_IDS.some((known) => known === id));
  if (unknown === undefined) return Object.fromEntries(ids.map((id) => [id, "--skip names it"]));
  throw refusal("usage", `There is no check ${quote(unknown)}`, `The checks are: ${CHECK_IDS.join(", ")}.`);
}

function secretsFor(driver: string): Map<string, string> {
  const own = Object.entries(process.env).flatMap(([name, value]) =>
    value && name.startsWith(secretPrefix(driver)) ? [[name, value] as const] : [],
  );
  return new Map([...Object.entries(secretsFromEnvironment()), ...own]);
}

/** The file is checked as `create` would, but needs no name, and may list just two servers. */
async function subjectOf(nameOrPath: string, path: string | undefined): Promise<Subject> {
  const source = await sourceOf(nameOrPath);
  const loaded = "module" in source ? await importDriver(source.module) : undefined;
  const driver = loaded?.name ?? nameOrPath;
  const draft = await Draft.read(path, { name: "conformance", driver, "allow-even": true });
  const spec = await draft.check("new", loaded);
  const { name: _name, ...settings } = spec.driver ?? {};
  const [first, second] = nodesOf(spec);
  return {
    source,
    settings: { ...(await driverDefaults(driver))[driver], ...settings },
    machines: [first?.machine ?? {}, second?.machine ?? {}],
    kubernetesVersion: spec.kubernetes?.version,
    patience: spec.patience,
    secrets: secretsFor(driver),
  };
}

/** No machine exists yet, so every failure is reported as a refusal: nothing was changed. */
export async function openTrial(nameOrPath: string, path: string | undefined): Promise<Trial> {
  try {
    return await Trial.open(await subjectOf(nameOrPath, path));
  } catch (error) {
    const cause = problemOf(error);
    const hint = cause.code === "bus-unreachable" ? "A remote driver needs `quorate daemon start`." : undefined;
    throw new ProblemError({ ...cause, hint: cause.hint ?? hint, refused: true });
  }
}
