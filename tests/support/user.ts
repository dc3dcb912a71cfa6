import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { afterAll, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { attempt, run, start } from "./run.ts";

export const BIN = fileURLToPath(new URL("../../bin/quorate.js", import.meta.url));
export const ON_DENO = ["deno", "run", "-A", "--node-modules-dir=manual", BIN];

/** Someone with a home and a kubeconfig of their own, who runs the built CLI. */
export class User {
  folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  home = join(this.folder, "home");
  kubeconfig = join(this.folder, "kubeconfig");
  /** No test installs a service on the machine that runs it, so `status` is told not to ask for one. */
  env = { ...process.env, QUORATE_HOME: this.home, KUBECONFIG: this.kubeconfig, QUORATE_STARTS_AT_BOOT: "1" };

  constructor(private command = [process.execPath, BIN]) {}

  start(args, { env, ...options } = {}) {
    const [program, ...first] = this.command;
    return start(program, [...first, ...args], { cwd: this.folder, env: { ...this.env, ...env }, ...options });
  }

  /** Runs a command that may fail. */
  try(args, options) {
    return this.start(args, options).ended;
  }

  /** Runs a command that may fail on a terminal, and types each answer when its prompt has appeared. */
  async tryOnTerminal(args, { answers = [], columns = 120, env } = {}) {
    const line = [...this.command, ...args].map((word) => `'${word}'`).join(" ");
    const child = spawn("script", ["-qec", `stty cols ${columns} rows 40; ${line}`, "/dev/null"], {
      cwd: this.folder,
      env: { ...this.env, TERM: "xterm", ...env },
    });
    const left = [...answers];
    let shown = "";
    child.stdout.on("data", (chunk) => {
      shown += chunk;
      if (left.length > 0 && new RegExp(left[0][0]).test(shown)) child.stdin.write(`${left.shift()[1]}\r`);
    });
    const [status] = await once(child, "close");
    return { status, shown };
  }

  /** The text that a command which has to succeed showed on a terminal. */
  async onTerminal(args, answers) {
    const { status, shown } = await this.tryOnTerminal(args, { answers });
    if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}:\n${shown}`);
    return stripVTControlCharacters(shown);
  }

  quorate(...args) {
    const [program, ...first] = this.command;
    return run(program, [...first, ...args], { cwd: this.folder, env: this.env });
  }

  async json(...args) {
    return JSON.parse(await this.quorate(...args, "--json"));
  }

  kubectl(...args) {
    return run("kubectl", args, { env: this.env, cwd: this.folder });
  }

  tryKubectl(...args) {
    return attempt("kubectl", args, { env: this.env, cwd: this.folder });
  }

  async get(...args) {
    return JSON.parse(await this.kubectl("get", ...args, "--output=json"));
  }

  /** Writes text as it is, and anything else as YAML. */
  write(name, content) {
    const path = join(this.folder, name);
    writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : stringify(content));
    return path;
  }

  /** The text of every file in the home. */
  homeFiles() {
    const entries = readdirSync(this.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    return new Map(
      entries.map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "latin1")]),
    );
  }

  async leave({ deletes = true } = {}) {
    const records = join(this.home, "clusters");
    for (const file of deletes && existsSync(records) ? readdirSync(records) : [])
      await this.try(["delete", file.replace(".json", ""), "--yes"]);
    await this.try(["daemon", "stop"]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export function userForTest(command) {
  const user = new User(command);
  onTestFinished(() => user.leave());
  return user;
}

export function userForSuite(options) {
  const user = new User();
  afterAll(() => user.leave(options));
  return user;
}
