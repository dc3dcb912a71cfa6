import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import type { ClusterSummary, DaemonStatus } from "@quorate/sdk";

/** Either would slow every start of Node, and so flatter the CLI's ratio. */
const { NODE_EXTRA_CA_CERTS: _authorities, NODE_OPTIONS: _options, ...inherited } = process.env;

/** Someone with a home and a kubeconfig of their own. */
export class Operator {
  readonly folder = mkdtempSync(join(tmpdir(), "quorate-bench-"));
  readonly home = join(this.folder, "home");
  private readonly env = { ...inherited, QUORATE_HOME: this.home, KUBECONFIG: join(this.folder, "kubeconfig") };

  async run(program: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.env, maxBuffer: 2 ** 26 })).stdout;
  }

  /** Returns the file's path. */
  write(name: string, content: string | object): string {
    const path = join(this.folder, name);
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    return path;
  }

  quorate(...args: string[]): Promise<string> {
    return this.run(process.execPath, resolve("bin/quorate.js"), ...args);
  }

  async json<Document>(...args: string[]): Promise<Document> {
    return JSON.parse(await this.quorate(...args, "--json"));
  }

  /** Of the daemon and its nats-server, which count as one. */
  async daemonPids(): Promise<number[]> {
    const { pid, nats } = await this.json<DaemonStatus>("daemon", "start");
    return nats.pid === null ? [pid] : [pid, nats.pid];
  }

  /** Leaves no cluster, and no daemon. */
  async clear(): Promise<void> {
    const { clusters } = await this.json<{ clusters: ClusterSummary[] }>("list");
    for (const { name } of clusters) await this.quorate("delete", name, "--yes");
    await this.quorate("daemon", "stop");
  }

  async leave(): Promise<void> {
    await this.clear();
    rmSync(this.folder, { recursive: true });
  }
}
