import { type Client, type Need, type Problem, problemOf } from "@quorate/sdk/internal";
import { secretsFromEnvironment } from "./drivers.ts";
import { askSecret, canAsk, confirm, tell } from "./render/terminal.ts";

/** As with ssh and sudo, a prompt is not repeated for ever. */
const MOST_TRIES = 3;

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
    const needs = problem?.needs ?? [];
    // A third-party driver's variables are not sent up front, since only its error names them.
    const inEnvironment = needs.flatMap(({ secret }) => {
      const value = secret.startsWith("QUORATE_") && !(secret in this.secrets) && process.env[secret];
      return value ? [[secret, value]] : [];
    });
    if (inEnvironment.length > 0) Object.assign(this.secrets, Object.fromEntries(inEnvironment));
    else if (!(problem?.needs && canAsk() && (await this.ask(problem.message, needs)))) return false;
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
