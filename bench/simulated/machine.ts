import { createServer } from "node:http";
import { type Duplex, Readable } from "node:stream";
import { buffer, json, text } from "node:stream/consumers";
import { createSecureContext, type SecureContext, TLSSocket } from "node:tls";
import { type Command, DEFAULT_KUBERNETES_VERSION, type ExecResult } from "@quorate/sdk";
import dns from "dns-packet";
import tar from "tar-stream";
import initialiseEtcd from "../../packages/core/src/kubeadm/initialise-etcd.sh";
import releaseManifests from "../../packages/core/src/kubeadm/release-manifests.sh";
import versions from "../../packages/core/src/kubeadm/versions.sh";
import askDns from "../../packages/core/src/observe/ask-dns.sh";
import change from "../../packages/core/src/session/change.sh";
import facts from "../../packages/core/src/session/facts.sh";
import installFiles from "../../packages/sdk/src/machine/install-files.sh";
import type { SimulatedCluster } from "./cluster.ts";

const [ETCD_PORT, PEER_PORT, API_PORT] = [2379, 2380, 6443];
const PKI = "etc/kubernetes/pki";

/** It knows the daemon's commands by their scripts, and takes any other as done. */
export class SimulatedMachine {
  private readonly marks = new Map<string, string>();
  private readonly keys = new Map<string, string>();
  private readonly listening = new Map<number, SecureContext>();
  private readonly http = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const { method = "", url = "" } = request;
    const body = method === "GET" ? {} : await json(request).catch(() => ({}));
    const answer = url.startsWith("/v3/")
      ? this.cluster.etcd(this.address, url, body)
      : this.cluster.kube(method, url, body);
    response.writeHead(answer ? 200 : 404).end(JSON.stringify(answer ?? {}));
  });

  constructor(
    private readonly cluster: SimulatedCluster,
    readonly name: string,
    readonly address: string,
  ) {}

  /** False if nothing listens there. */
  accept(port: number, stream: Duplex): boolean {
    const secureContext = this.listening.get(port);
    if (!secureContext) return false;
    return this.http.emit("connection", new TLSSocket(stream as TLSSocket, { isServer: true, secureContext }));
  }

  async run({ argv, stdin, stdout }: Command): Promise<ExecResult> {
    const output = await this.answer(argv, stdin ? await buffer(stdin) : Buffer.alloc(0));
    if (output) stdout?.write(output);
    return { exitCode: 0 };
  }

  private async answer(argv: readonly string[], input: Buffer): Promise<string | Buffer | undefined> {
    const [, , script = "", , ...args] = argv;
    if (script === change) {
      const [mark, value = "", ...command] = args;
      await this.answer(command, input);
      if (mark) this.marks.set(mark, value);
    }
    if (script === installFiles) await this.keepKeys(input);
    if (script.endsWith(initialiseEtcd)) this.cluster.addMember(`https://${this.address}:2380`, false);
    if (argv.join(" ").includes("phase etcd local")) {
      this.cluster.startMember(this.address, this.name);
      this.listen(ETCD_PORT, "etcd/server");
      this.listen(PEER_PORT, "etcd/peer");
    }
    if (script === releaseManifests && args.includes("kube-apiserver")) this.listen(API_PORT, "apiserver");
    if (script === versions)
      return `version ${DEFAULT_KUBERNETES_VERSION}\nwanted simulated/etcd:1\nwanted simulated/coredns:1\n`;
    if (script === askDns) return dns.encode({ answers: [{ type: "A", name: "kubernetes", data: "10.96.0.1" }] });
    if (script !== facts) return undefined;
    return [...this.marks, ["etcd-logs", Number(this.listening.has(ETCD_PORT))]]
      .map((field) => `${field.join(" ")}\n`)
      .join("");
  }

  private async keepKeys(archive: Buffer): Promise<void> {
    for await (const entry of Readable.from([archive]).pipe(tar.extract())) {
      const [path, content] = [entry.header.name.replace(".quorate-new", ""), await text(entry)];
      if (path.startsWith(PKI)) this.keys.set(path, content);
    }
  }

  private listen(port: number, pair: string): void {
    const [cert, key] = ["crt", "key"].map((ending) => this.keys.get(`${PKI}/${pair}.${ending}`));
    this.listening.set(port, createSecureContext({ cert, key }));
  }
}
