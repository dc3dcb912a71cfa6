import { readFile } from "node:fs/promises";
import { failure, needsCredentials, type Secrets } from "@quorate/sdk";
import ssh2, { type AnyAuthMethod, type BaseAgent, type ParsedKey } from "ssh2";
import type { HostConfig } from "./config.ts";
import { SECRETS } from "./settings.ts";

interface KeyFile {
  readonly path: string;
  readonly text: string;
  readonly publicText: string;
}

const read = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");

/** OpenSSH's format keeps the public key readable inside even an encrypted file. */
function holds({ text, publicText }: KeyFile, key: Buffer): boolean {
  return (
    Buffer.from(text.replace(/-----.*/g, ""), "base64").includes(key) ||
    (text + publicText).includes(key.toString("base64"))
  );
}

/** With IdentitiesOnly, the agent may sign for the named files alone. */
function agentAt(socket: string, only: readonly KeyFile[] | undefined): BaseAgent {
  const agent = ssh2.createAgent(socket) as BaseAgent<ParsedKey>;
  const list = agent.getIdentities.bind(agent);
  const allowed = (key: ParsedKey): boolean => only?.some((file) => holds(file, key.getPublicSSH())) ?? true;
  agent.getIdentities = (done) =>
    list((error, keys = []) => done(null, error ? [] : (keys as ParsedKey[]).filter(allowed)));
  return agent as BaseAgent;
}

/** The ways to log in, in ssh's order. A key is decrypted only when those before it have failed. */
export class Identities {
  private readonly locked: string[] = [];
  private readonly tried: string[] = [];

  private constructor(
    private readonly config: HostConfig,
    private readonly files: readonly KeyFile[],
    private readonly secrets: Secrets,
  ) {}

  static async of(config: HostConfig, secrets: Secrets): Promise<Identities> {
    const files = await Promise.all(
      config.identityFiles.map(async (path) => ({
        path,
        text: await read(path),
        publicText: await read(`${path}.pub`),
      })),
    );
    return new Identities(config, files, secrets);
  }

  *methods(): Generator<AnyAuthMethod> {
    const { user: username, agent = this.secrets.get(SECRETS.agent), identitiesOnly } = this.config;
    if (agent && agent !== "none") {
      this.tried.push("the agent");
      yield { type: "agent", username, agent: agentAt(agent, identitiesOnly ? this.files : undefined) };
    }
    for (const { path, text } of this.files) {
      const key = text === "" ? undefined : this.parse(path, text);
      if (!key?.isPrivateKey()) continue;
      this.tried.push(path);
      yield { type: "publickey", username, key };
    }
  }

  /** The error for a host that has accepted none of the keys. */
  refusal(host: string): Error {
    const [path] = this.locked;
    if (path === undefined) {
      const message = `${host} did not let ${this.config.user} in with ${this.tried.join(", ") || "no key, since none was found"}`;
      return failure(
        "ssh-login",
        message,
        "Check that `ssh` gets in with a key, or name one in `driver.identityFile`.",
      );
    }
    const wrong = this.passphrases(path).length > 0;
    const hint = `Add the key to your agent with ssh-add, run this on a terminal, or set ${SECRETS.passphrase}.`;
    const need = { secret: `passphrase ${path}`, prompt: `Passphrase for ${path}:` };
    return needsCredentials(wrong ? `The passphrase for ${path} is wrong` : `The key ${path} is encrypted`, hint, [
      need,
    ]);
  }

  private passphrases(path: string): string[] {
    return [`passphrase ${path}`, SECRETS.passphrase].flatMap((name) => this.secrets.get(name) ?? []);
  }

  private parse(path: string, text: string): ParsedKey | undefined {
    const plain = ssh2.utils.parseKey(text);
    if (!(plain instanceof Error)) return plain;
    if (!/encrypted/i.test(plain.message)) return undefined;
    for (const passphrase of this.passphrases(path)) {
      const key = ssh2.utils.parseKey(text, passphrase);
      if (!(key instanceof Error)) return key;
    }
    this.locked.push(path);
  }
}
