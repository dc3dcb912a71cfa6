import { failure, type Need, needsCredentials } from "@quorate/sdk";
import type { OpenSsh } from "./config.ts";
import { HOST_KEY_CHANGED, keyChanged, knownKey, plainKnownKeys } from "./host-keys.ts";
import { notLetIn, PASSWORD } from "./identities.ts";
import type { Login } from "./login.ts";
import { SECRETS } from "./settings.ts";

/** ssh puts "(user@host)" before a question of the host's, which therefore never matches one of its own. */
const ASKS = {
  hostKey: /^The authenticity of host '(\S+) .*? (\S+) key fingerprint is:? (SHA256:[\w+/]+)/,
  passphrase: /^Enter passphrase for key '(.*)': $/,
  password: /^(?:(\S+@\S+)'s password|\((\S+@\S+)\) (?:LDAP )?Password(?: for \S+)?): ?$/i,
};

/** Lines that only follow from an earlier one, or that say nothing. */
const ECHOES = /^(@@@|Warning: Permanently|Disconnected from|stdio forwarding|kex_exchange_id|$)|by UNKNOWN port/;

/** Answers the questions of one run of `ssh`, and explains its failure. */
export class Dialogue {
  private said = "";
  private readonly asked: string[] = [];
  /** A key that the host would take, and whose passphrase is missing. */
  private locked: string | undefined;

  constructor(
    private readonly login: Login,
    private readonly openSsh: OpenSsh,
  ) {}

  hear(errorOutput: string): void {
    this.said = (this.said + errorOutput).slice(-16_384);
  }

  /** Throws if the login cannot go on without the user. */
  answer(question: string): string {
    const [, name, type = "", fingerprint = ""] = ASKS.hostKey.exec(question) ?? [];
    if (name) return this.trust(name, type, fingerprint);
    const [, path] = ASKS.passphrase.exec(question) ?? [];
    if (path) return this.passphrase(path);
    const [, account, interactiveAccount] = ASKS.password.exec(question) ?? [];
    if (account ?? interactiveAccount) return this.password(`${account ?? interactiveAccount}`);
    throw failure(
      "ssh-login",
      `The login to ${this.login.destination.host} asks ${JSON.stringify(question.trim().slice(0, 200))}, which Quorate cannot answer`,
      "Quorate connects again at any time, so it takes no one-time code or PIN. Use a key, a certificate or an agent.",
    );
  }

  /** A plain Error if the host was not reached. */
  async fault(): Promise<Error> {
    const { destination, config } = this.login;
    const { host } = destination;
    const lines = this.said.split(/\r?\n/).filter((line) => !ECHOES.test(line));
    const find = (pattern: RegExp): string | undefined => lines.findLast((line) => pattern.test(line));

    const revoked = find(/^Host key .* revoked by file |^The \S+ host key .* is marked as revoked/);
    if (revoked) return failure(HOST_KEY_CHANGED, `A host key on the way to ${host} is revoked. ssh says: ${revoked}`);
    const [, name] = /^(?:\S+ h|H)ost key for (\S+) has changed/m.exec(this.said) ?? [];
    if (name) {
      const offered = /sent by the remote host is\s+(\S+)\./.exec(this.said)?.[1] ?? "another";
      const source = /Offending \S+ key in (.*):\d+/.exec(this.said)?.[1] ?? "known_hosts";
      const isJump = this.isJumpHost(name);
      const known = { ...config, knownAs: name, knownHostsFiles: [source] };
      const [expected] = await plainKnownKeys(isJump ? { host: name } : destination, known);
      return keyChanged(isJump ? name : host, offered, expected ?? { source, fingerprint: "another" }, known);
    }
    const denied = find(/^\S+: Permission denied \(|^Received disconnect .*Too many authentication failures/);
    if (denied) return this.notIn(denied);
    if (find(/^Host key verification failed|^Unable to negotiate|^Bad server host key|KnownHostsCommand/)) {
      const strict = find(/requested strict checking/) ? " (StrictHostKeyChecking)" : "";
      const hint = `Check that \`ssh ${host}\` works from the daemon's machine.`;
      return failure("ssh-login", `ssh refuses ${host}${strict}: ${lines.slice(-3).join(" ")}`, hint);
    }
    return new Error(find(/open failed: /) ?? (lines.slice(-2).join("; ") || "the connection was closed"));
  }

  private isJumpHost(name: string): boolean {
    return name !== this.login.config.knownAs && this.openSsh.jumpHosts.includes(name);
  }

  private trust(name: string, type: string, fingerprint: string): string {
    const { destination, config, caller } = this.login;
    const host = this.isJumpHost(name) ? name : destination.host;
    if (destination.hostKey && !this.isJumpHost(name)) {
      const pinned = knownKey(destination.hostKey);
      if (pinned.fingerprint === fingerprint) return "yes";
      throw keyChanged(host, fingerprint, pinned, config);
    }
    const secret = `host-key ${name}`;
    if (destination.hostKeys === "accept-new" || caller.secrets.get(secret) === fingerprint) return "yes";
    const hint =
      "Run this on a terminal to accept it, connect once with ssh, pin it in `machine.hostKey`, or set `driver.hostKeys: accept-new`.";
    const prompt = `Trust ${host} (${name}), whose ${type} key is ${fingerprint}?`;
    throw needsCredentials(`The host key of ${host} is not known: ${fingerprint}`, hint, [
      { secret, prompt, consent: fingerprint },
    ]);
  }

  /** An empty answer makes ssh go on to its next key. */
  private passphrase(path: string): string {
    const given = this.given(`passphrase ${path}`, SECRETS.passphrase);
    const times = this.timesAsked(path);
    // ssh asks three times for a wrong one. A second time may be for the host behind a jump host.
    if (given.length === 0 || times === 3) this.locked ??= path;
    return given[(times - 1) % given.length] ?? "";
  }

  /** One shared password is tried on every host, once. If a host refuses it, the user is asked for that host's. */
  private password(account: string): string {
    const secret = `password ${account}`;
    const [password] = this.given(secret, SECRETS.password);
    if (password === undefined) throw this.notIn(`${account} wants a password`, [PASSWORD]);
    if (this.timesAsked(secret) === 1) return password;
    throw (
      this.lockedKey() ??
      needsCredentials(`${account} refused the password`, `Run this on a terminal, or correct ${SECRETS.password}.`, [
        { secret, prompt: `SSH password for ${account}:` },
      ])
    );
  }

  private given(...names: string[]): string[] {
    return names.flatMap((name) => this.login.caller.secrets.get(name) ?? []);
  }

  private timesAsked(subject: string): number {
    this.asked.push(subject);
    return this.asked.filter((each) => each === subject).length;
  }

  private lockedKey(): Error | undefined {
    const path = this.locked;
    if (path === undefined) return undefined;
    const secret = `passphrase ${path}`;
    const wrong = this.given(secret, SECRETS.passphrase).length > 0;
    const hint = `Add the key to your agent with ssh-add, run this on a terminal, or set ${SECRETS.passphrase}.`;
    return needsCredentials(wrong ? `The passphrase for ${path} is wrong` : `The key ${path} is encrypted`, hint, [
      { secret, prompt: `Passphrase for ${path}:` },
    ]);
  }

  private notIn(why: string, needs: Need[] = []): Error {
    const { destination, config } = this.login;
    const unusable = this.said.match(/^(Load key |no such identity|sign_and_send_pubkey).*[^\r\n]/gm) ?? [];
    const { stale } = this.openSsh.variables;
    const causes = [...unusable, ...stale.map(({ secret }) => `the ${secret} is not set, or leads nowhere`), why];
    const message = `${destination.host} did not let ${config.user} in: ${causes.join("; ")}`;
    return this.lockedKey() ?? notLetIn(message, [...stale, ...needs]);
  }
}
