// A cluster that is only its etcd: real members on loopback, a record of them, and a driver that reaches them.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { Connection } from "../../packages/core/src/clients/connection.ts";
import { issue } from "../../packages/core/src/pki/certificate.ts";
import { savedCluster } from "../../packages/core/src/store/record.fixture.ts";
import { freePort } from "../../packages/sdk/src/internal.ts";
import { eventually } from "./cluster.ts";
import { built, writePackage } from "./drivers.ts";
import { ETCD } from "./needs.ts";

const HOST = "127.0.0.1";
const DRIVER = `
import { once } from "node:events";
import { connect } from "node:net";
import { defineDriver, failure, z } from ${built("sdk/index.js")};

export default defineDriver({
  name: "loopback",
  apiVersion: 1,
  supplies: "equipped",
  settings: z.object({}),
  machineSettings: z.object({ port: z.number() }),
  open: ({ machines }) => ({
    check: async () => [],
    list: async () => machines.map(({ name }) => ({ name, state: "running", address: "${HOST}", isolation: "container" })),
    release: async () => undefined,
    async connect(machine, { port }) {
      const member = machines.find(({ name, settings }) => (port === 2379 ? name === machine : settings.port === port));
      if (!member) throw failure("connection-refused", "no member listens there");
      const socket = connect(member.settings.port, "${HOST}");
      await once(socket, "connect");
      return socket;
    },
  }),
});
`;

export class EtcdCluster {
  members = [];

  /** The files are in the user's folder. */
  static async start(user, size, ...flags) {
    const cluster = new EtcdCluster();
    const ports = [];
    while (ports.length < 2 * size) ports.push(...[await freePort()].filter((port) => !ports.includes(port)));
    const members = Array.from({ length: size }, (_, at) => ({
      name: `m${at}`,
      port: ports[2 * at],
      peer: `http://${HOST}:${ports[2 * at + 1]}`,
    }));
    cluster.record = await savedCluster({
      driver: { name: "loopback" },
      servers: members.map(({ name, port }) => ({ name, machine: { port } })),
    });
    // An older cluster would get a scheduled snapshot in the middle of a test.
    cluster.record.createdAt = new Date().toISOString();
    const authority = cluster.record.authorities.etcd;
    const profile = { commonName: "etcd", usages: ["server", "client"], sans: [HOST] };
    const { cert, key } = await issue(profile, { algorithm: "ECDSA-P256", validForMs: 3_600_000 }, authority);
    cluster.files = {
      caFile: user.write("ca.crt", authority.cert),
      certFile: user.write("etcd.crt", cert),
      keyFile: user.write("etcd.key", key),
    };
    cluster.members = members.map(({ name, port, peer }) => {
      const url = `https://${HOST}:${port}`;
      const settings = {
        name,
        "data-dir": join(user.folder, name),
        "listen-client-urls": url,
        "advertise-client-urls": url,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": members.map((member) => `${member.name}=${member.peer}`).join(),
        "client-cert-auth": true,
        "trusted-ca-file": cluster.files.caFile,
        "cert-file": cluster.files.certFile,
        "key-file": cluster.files.keyFile,
      };
      const args = [...Object.entries(settings).map(([flag, value]) => `--${flag}=${value}`), ...flags];
      const child = spawn(ETCD, args, { stdio: "ignore" });
      const exited = once(child, "exit");
      const link = new Connection(
        async () => connect(port, HOST),
        async () => ({ host: HOST, ca: authority.cert, cert, key }),
      );
      const kill = () => {
        link.close();
        child.kill("SIGKILL");
        return exited;
      };
      return { name, url, link, kill };
    });
    await eventually(() => cluster.put("ready", "yes"), 60_000);
    return cluster;
  }

  /** Gives the user's stopped daemon the driver and the record. */
  async lendTo(user, spec = {}) {
    writePackage(user, "loopback", DRIVER);
    await user.quorate("driver", "add", join(user.folder, "loopback"));
    await user.quorate("daemon", "stop");
    mkdirSync(join(user.home, "clusters"), { recursive: true });
    writeFileSync(
      join(user.home, "clusters/demo.json"),
      JSON.stringify({ ...this.record, spec: { ...this.record.spec, ...spec } }),
    );
  }

  async call(path, body, { link } = this.members[0]) {
    const request = { method: "POST", path: `/v3/${path}`, body: JSON.stringify(body) };
    const response = await link.send(request, new AbortController().signal);
    if (response.status !== 200) throw new Error(response.body);
    return JSON.parse(response.body);
  }

  /** Gives the revision. */
  async put(key, value) {
    const body = { key: Buffer.from(key).toString("base64"), value: Buffer.from(value).toString("base64") };
    return Number((await this.call("kv/put", body)).header.revision);
  }

  async fill(megabytes) {
    for (let at = 0; at < megabytes; at++) await this.put(`filler/${at}`, randomBytes(1_000_000));
  }

  stop() {
    return Promise.all(this.members.map(({ kill }) => kill()));
  }
}
