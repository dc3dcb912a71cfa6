import { type Client, type Problem, problemOf } from "@quorate/sdk/internal";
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
    if (Object.keys(this.secrets).length > 0)
      await this.client.request("cluster.unlock", { name: this.name, secrets: this.secrets });
  }

  /** Asks for what the problem needs, and says whether it got all of it. */
  async supply(problem: Problem | undefined): Promise<boolean> {
    if (!problem?.needs || !canAsk()) return false;
    tell(problem.message);
    for (const { secret, prompt, consent } of problem.needs) {
      const tries = (this.tries.get(secret) ?? 0) + 1;
      this.tries.set(secret, tries);
      const answer = tries <= MOST_TRIES && (consent ? (await confirm(prompt)) && consent : await askSecret(prompt));
      if (!answer) return false;
      this.secrets[secret] = answer;
    }
    await this.send();
    return true;
  }

  /** Tries the work again for as long as a secret is all that it lacks. */
  async using<T>(work: () => Promise<T>): Promise<T> {
    await this.send();
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(await this.supply(problemOf(error)))) throw error;
      }
    }
  }
}
