import { existsSync } from "node:fs";
import { messageOf, type Need, needsCredentials, type Secrets } from "@quorate/sdk";
import { SECRETS, VARIABLE } from "./settings.ts";

/** The settings whose variables `ssh -G` leaves as they are. It expands the others, or fails. */
const EXPANDED_LATER = /^(identityfile|certificatefile|knownhostscommand) .*/gm;

const needFor = (name: string): Need => ({ secret: VARIABLE + name, prompt: `The value of ${name}:` });

/** The environment for `ssh`. The daemon lacks the user's, so it asks for just the variables that ssh_config names. */
export class Variables {
  readonly env: NodeJS.ProcessEnv;
  private readonly named = new Set<string>();

  constructor(private readonly secrets: Secrets) {
    this.env = { ...process.env, SSH_AUTH_SOCK: secrets.get(SECRETS.agent) };
  }

  /** Runs `ssh -G`, again for each variable that it misses, and takes those that its output names. */
  async supplying(print: (env: NodeJS.ProcessEnv) => Promise<string>): Promise<string> {
    try {
      const output = await print(this.env);
      const later = `${output.match(EXPANDED_LATER)}`.matchAll(/\$\{(\w+)\}/g);
      for (const [, name = ""] of later) this.require(name);
      // In this form alone, ssh does without a variable that is not set.
      const agent = /^identityagent \$(\w+)$/m.exec(output)?.[1];
      if (agent) this.take(agent);
      return output;
    } catch (error) {
      const missed = /env var \$\{(\w+)\} has no value/.exec(messageOf(error))?.[1];
      if (missed === undefined || this.env[missed] !== undefined) throw error;
      this.require(missed);
      return this.supplying(print);
    }
  }

  /** The variables that may explain a refused login: those not set, and paths that have gone, as an old agent's has. */
  get stale(): Need[] {
    const isStale = (value?: string): boolean => !value || (value.startsWith("/") && !existsSync(value));
    return [...this.named].filter((name) => name !== SECRETS.agent && isStale(this.env[name])).map(needFor);
  }

  private take(name: string): string | undefined {
    this.named.add(name);
    this.env[name] = this.secrets.get(VARIABLE + name) ?? this.env[name];
    return this.env[name];
  }

  private require(name: string): void {
    if (this.take(name) !== undefined) return;
    const hint = `Set it. Unless it holds a path, also run this on a terminal, or give it to \`quorate daemon run\`.`;
    throw needsCredentials(`ssh's config uses \${${name}}, which the daemon does not have`, hint, [needFor(name)]);
  }
}
