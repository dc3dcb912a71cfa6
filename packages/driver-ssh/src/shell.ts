// Gets from any login shell to bash as root. The command is then sent on stdin, so that only bash ever parses it.
import { randomBytes } from "node:crypto";
import type { Readable } from "node:stream";
import { abortable, failure, fatalLine, needsCredentials, refusal, type Secrets, unknownOutcome } from "@quorate/sdk";
import type { ClientChannel } from "ssh2";
import { SECRETS } from "./settings.ts";

const PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/** Quotes any text as one bash word, in printable ASCII. */
function word(text: string): string {
  if (text.includes("\0")) throw refusal("bad-argument", "An argument cannot hold a NUL character");
  const bytes = Buffer.from(text).toString("latin1");
  return `$'${bytes.replace(/[^ -&(-[\]-~]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`)}'`;
}

/** The environment is cleared, or kubeadm would copy the host's proxy variables into the control plane. */
export function commandLine(argv: readonly string[], mark: string): string {
  const env = ["env", "-i", `PATH=${PATH}`, "HOME=/root", "KUBECONFIG=/etc/kubernetes/admin.conf", mark];
  return `umask 022; cd /; exec ${[...env, "bash", "-c", 'exec -- "$@"', "bash", ...argv].map(word).join(" ")}\n`;
}

export class RootShell {
  private readonly ready = `ready-${randomBytes(8).toString("hex")}`;
  private readonly prompt = `password-${randomBytes(8).toString("hex")}`;

  constructor(
    private readonly host: string,
    private readonly secrets: Secrets,
  ) {}

  /** The command for the login shell. It avoids backslash, `!` and newline, so sh, fish and csh all read it alike. */
  get command(): string {
    const shell = `echo ${this.ready}; echo ${this.ready} >&2; exec bash -s`;
    return `exec bash -c 's="${shell}"; [ $EUID = 0 ] && eval "$s"; exec sudo -S -p ${this.prompt} -- bash -c "$s"'`;
  }

  /** Answers sudo's prompt, and discards what the login printed, so that all later output is the command's. */
  async enter(channel: ClientChannel, signal: AbortSignal): Promise<void> {
    let errorOutput = "";
    let answered = 0;
    const stop: (() => void)[] = [];
    const until = (stream: Readable, hear: (text: string) => void): Promise<void> =>
      new Promise((resolve) => {
        let text = "";
        const listen = (chunk: Buffer): void => {
          text += chunk;
          hear(text);
          if (text.includes(`${this.ready}\n`)) resolve();
        };
        stream.on("data", listen);
        stop.push(() => stream.off("data", listen));
      });

    const entered = new Promise<unknown>((resolve, reject) => {
      const hear = (text: string): void => {
        errorOutput = text;
        if (text.split(this.prompt).length - 1 === answered) return;
        const password = this.secrets.get(`sudo ${this.host}`) ?? this.secrets.get(SECRETS.sudo);
        if (password === undefined || answered++ > 0) reject(this.needsPassword(password !== undefined));
        else channel.write(`${password}\n`);
      };
      Promise.all([until(channel, () => undefined), until(channel.stderr, hear)]).then(resolve);
      channel.once("close", (code?: number) => reject(this.closed(code, errorOutput.replaceAll(this.prompt, ""))));
    });
    await abortable(entered, signal).finally(() => {
      for (const each of stop) each();
    });
  }

  /** One shared password is tried on every host. If a host refuses it, the user is asked for that host's. */
  private needsPassword(wrong: boolean): Error {
    const need = wrong
      ? { secret: `sudo ${this.host}`, prompt: `sudo password on ${this.host}:` }
      : { secret: SECRETS.sudo, prompt: "sudo password on the hosts:" };
    const message = wrong ? `sudo on ${this.host} refused the password` : `sudo on ${this.host} wants a password`;
    return needsCredentials(message, `Run this on a terminal, set ${SECRETS.sudo}, or allow sudo without a password.`, [
      need,
    ]);
  }

  private closed(exitCode: number | undefined, errorOutput: string): Error {
    if (typeof exitCode !== "number")
      return unknownOutcome("ssh-unreachable", `The connection to ${this.host} was lost`);
    return failure(
      "no-privilege",
      `Cannot become root on ${this.host}: ${fatalLine(errorOutput) ?? `exit status ${exitCode}`}`,
      "Log in as root, or as a user who may run bash with sudo, with no terminal.",
    );
  }
}
