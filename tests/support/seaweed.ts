// A real S3 service on loopback, which checks signatures, with the bucket `backups`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import { freePort } from "../../packages/sdk/src/internal.ts";
import { eventually } from "./cluster.ts";

const HOST = "127.0.0.1";
const KEY = { accessKeyId: "TESTKEYID4QUORATE", secretAccessKey: "s3cr3t/of+the#test" };
const PORTS = ["master", "volume", "filer", "s3"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);

export class Seaweed {
  accessKey = { AWS_ACCESS_KEY_ID: KEY.accessKeyId, AWS_SECRET_ACCESS_KEY: KEY.secretAccessKey };
  credentials = `AWS_ACCESS_KEY_ID=${KEY.accessKeyId}\nAWS_SECRET_ACCESS_KEY=${KEY.secretAccessKey}\n`;
  /** While this is set, the endpoint drops every connection. */
  private down = false;
  private sockets = new Set();
  private ports = new Set();

  /** For its first 15 s it answers everything but writes, which wait. So start it early. */
  static async start(parent) {
    const s3 = new Seaweed();
    const folder = join(parent, "seaweed");
    mkdirSync(folder);
    const identity = {
      name: "test",
      credentials: [{ accessKey: KEY.accessKeyId, secretKey: KEY.secretAccessKey }],
      actions: ["Admin", "Read", "List", "Write"],
    };
    writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities: [identity] }));
    const { ports } = s3;
    while (ports.size < PORTS.length) ports.add(await freePort());
    const settings = {
      ...Object.fromEntries([...ports].map((port, at) => [PORTS[at], port])),
      dir: folder,
      ip: HOST,
      "ip.bind": HOST,
      "master.peers": "none",
      "master.telemetry": false,
      "master.volumeSizeLimitMB": 256,
      "volume.max": 20,
      "volume.minFreeSpace": 0,
      s3: true,
      "s3.config": join(folder, "s3.json"),
      "s3.port.iceberg": 0,
    };
    const flags = Object.entries(settings).map(([flag, value]) => `-${flag}=${value}`);
    s3.child = spawn("weed", ["server", ...flags], { cwd: folder, stdio: "ignore" });
    s3.exited = once(s3.child, "exit");
    await s3.relayTo(settings["s3.port"]);
    try {
      await eventually(async () => {
        await s3.send("PUT", "").catch((error) => /BucketAlready/.test(error.message) || Promise.reject(error));
        await s3.send("PUT", "/ready", "x".repeat(5000));
      }, 60_000);
    } catch (error) {
      await s3.stop();
      throw error;
    }
    return s3;
  }

  /** An outage of the relay is over at once, where the service would take seconds to start again. */
  private async relayTo(port) {
    this.relay = createServer((near) => {
      if (this.down) return near.destroy();
      const far = connect(port, HOST);
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        this.sockets.add(from);
        from.on("error", () => to.destroy()).pipe(to);
      }
    }).listen(0, HOST);
    await once(this.relay, "listening");
    this.address = { endpoint: `http://${HOST}:${this.relay.address().port}`, bucket: "backups" };
    this.variables = { ...this.accessKey, AWS_ENDPOINT_URL: this.address.endpoint };
  }

  setDown(down) {
    this.down = down;
    for (const socket of down ? this.sockets : []) socket.destroy();
  }

  /** `path` follows the bucket's name. It does not use Quorate's own client. */
  async send(method, path, body) {
    const client = new AwsClient({ ...KEY, service: "s3", retries: 0 });
    const response = await client.fetch(`${this.address.endpoint}/backups${path}`, { method, body });
    const bytes = Buffer.from(await response.arrayBuffer());
    if (!response.ok) throw new Error(`${method} ${path}: ${bytes}`);
    return bytes;
  }

  async keys(prefix) {
    const listed = await this.send("GET", `?list-type=2&prefix=${encodeURIComponent(prefix)}`);
    return [...String(listed).matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => key).sort();
  }

  async stop() {
    this.setDown(true);
    this.relay.close();
    this.child.kill("SIGKILL");
    await this.exited;
    // It makes these in /tmp, whatever TMPDIR says.
    for (const name of readdirSync("/tmp"))
      if (this.ports.has(Number(name.match(/^seaweedfs-.*-(\d+)\.sock$/)?.[1]))) rmSync(join("/tmp", name));
  }
}
