import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { isAbsolute } from "node:path";
import { VARIABLE } from "@quorate/driver-ssh/settings";
import { type Client, type Need, type Problem, problemOf } from "@quorate/sdk/internal";
import { remoteBus } from "./daemon/remote.ts";
import { secretsFromEnvironment } from "./drivers.ts";
import { askSecret, canAsk, confirm, tell } from "./render/terminal.ts";

/** As with ssh and sudo, a prompt is not repeated for ever. */
const MOST_TRIES = 3;

/** The value of the variable of this shell that a secret stands for. It would mean nothing to a remote daemon. */
const variableFor = (secret: string): string | undefined =>
  secret.startsWith(VARIABLE) && !remoteBus() ? process.env[secret.slice(VARIABLE.length)] : undefined;

/** What a driver gets for the asking. Any other variable may be another program's secret, and needs consent. */
function givenFreely(secret: string): string | undefined {
  if (secret.startsWith("QUORATE_")) return process.env[secret];
  const value = variableFor(secret);
  return value && ((isAbsolute(value) && existsSync(value)) || value === userInfo().username) ? value : undefined;
}

/** The secrets that this command has for one cluster: the environment's, and those that it has asked for. */
export class Credentials {
  private readonly secrets = secretsFromEnvironment();
  private readonly tries = new Map<string, number>();

  constructor(
    private readonly client: Client,
    private readonly name: string,
  ) {}

  async send(): Promise<void> {
    if (Object.keys(this.secrets).length === 0) return;
    await this.client.request("cluster.unlock", { name: this.name, secrets: this.secrets }).catch((error: unknown) => {
      // A viewer may not send secrets, but can still read using those that the daemon already has.
      if (problemOf(error).code !== "forbidden") throw error;
    });
  }

  /** Gets the secrets that the problem names, from the environment or a prompt. True if it sent any. */
  async provide(problem: Problem | undefined): Promise<boolean> {
    // A variable is never typed in: this shell has it to give, or it is left out.
    const needs = (problem?.needs ?? []).flatMap((need) => {
      if (!need.secret.startsWith(VARIABLE)) return [need];
      const consent = !(need.secret in this.secrets) && variableFor(need.secret);
      const prompt = `Give the daemon this shell's $${need.secret.slice(VARIABLE.length)}?`;
      return consent ? [{ ...need, prompt, consent }] : [];
    });
    // A third-party driver's variables are not sent up front, since only its error names them.
    const inEnvironment = needs.flatMap(({ secret }) => {
      const value = !(secret in this.secrets) && givenFreely(secret);
      return value ? [[secret, value]] : [];
    });
    if (inEnvironment.length > 0) Object.assign(this.secrets, Object.fromEntries(inEnvironment));
    else if (!(problem && needs.length > 0 && canAsk() && (await this.ask(problem.message, needs)))) return false;
    await this.send();
    return true;
  }

  private async ask(why: string, needs: readonly Need[]): Promise<boolean> {
    tell(why);
    for (const { secret, prompt, consent } of needs) {
      const tries = (this.tries.get(secret) ?? 0) + 1;
      this.tries.set(secret, tries);
      const answer = tries <= MOST_TRIES && (consent ? (await confirm(prompt)) && consent : await askSecret(prompt));
      if (!answer) return false;
      this.secrets[secret] = answer;
    }
    return true;
  }

  /** Runs the work, and retries it each time that it fails for a secret that can be provided. */
  async using<T>(work: () => Promise<T>): Promise<T> {
    await this.send();
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(await this.provide(problemOf(error)))) throw error;
      }
    }
  }
}
