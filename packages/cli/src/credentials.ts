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
      // A viewer can still look with the secrets that the daemon holds.
      if (problemOf(error).code !== "forbidden") throw error;
    });
  }

  /** Asks for what the problem needs, and says whether it got all of it. */
  async provide(problem: Problem | undefined): Promise<boolean> {
    const needs = problem?.needs ?? [];
    // A third-party driver's variables are known only once it names them.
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

  /** Tries the work again for as long as a secret is all that it lacks. */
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
