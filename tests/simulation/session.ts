// The real session, with the real clients, whose requests go to the model rather than through TLS.
import { EtcdClient } from "../../packages/core/src/clients/etcd/client.ts";
import { KubeClient } from "../../packages/core/src/clients/kube/client.ts";
import { Session } from "../../packages/core/src/session/session.ts";
import { failure } from "../../packages/sdk/src/internal.ts";
import { checkRequest } from "./checks.ts";
import { MANIFEST_PATH } from "./model/kube.ts";
import { simulatedWorld } from "./world.ts";

const CHANGES = /member\/(add|promote|remove)|transfer-leadership/;

const refused = () => failure("connection-refused", "the connection was refused");

export class SimulatedSession extends Session {
  /** When the daemon last asked who the members are, and so the latest that it could have known of a loss. */
  #listedAt = 0;

  constructor(record, driver, wire, save) {
    super(record, driver, {}, save);
    this.wire = wire;
  }

  withRecord(record) {
    return new SimulatedSession(record, this.driver, this.wire);
  }

  simulated(world) {
    return simulatedWorld(this.wire.site, this, world);
  }

  etcd(server) {
    const { site } = this.wire;
    const send = async ({ path: full, body }, signal) => {
      const [host, path, request] = [this.fleet.reach(server), full.slice("/v3/".length), JSON.parse(body)];
      const kind = CHANGES.test(path) ? "membership" : "look";
      if (path === "maintenance/status") host.askedAt = site.clock.now;
      if (request.linearizable) this.#listedAt = site.clock.now;
      if (kind === "membership" && !this.wire.cut) checkRequest(site, path, request, this.#listedAt);
      return this.wire.send({ what: `${path} at ${server}`, kind, host, signal }, () =>
        host.runsEtcd ? site.etcd.answer(host.disk.member, path, request) : refused(),
      );
    };
    return new EtcdClient({ send });
  }

  kube(server) {
    const send = async (request, signal) => {
      const host = this.fleet.reach(server);
      if (request.path.startsWith(MANIFEST_PATH)) this.wire.site.consent.checkManifest(request.body);
      const kind = request.method === "GET" ? "look" : "write";
      return this.wire.send({ what: `${request.method} ${request.path} at ${server}`, kind, host, signal }, () =>
        host.runsApi ? this.wire.site.kube.answer(host, request) : refused(),
      );
    };
    return new KubeClient({ send });
  }
}
