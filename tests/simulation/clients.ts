// The real etcd and Kubernetes clients, whose requests go to the model rather than through TLS.
import { EtcdClient } from "../../packages/core/src/clients/etcd/client.ts";
import { KubeClient } from "../../packages/core/src/clients/kube/client.ts";
import { failure } from "../../packages/sdk/src/internal.ts";
import { checkRequest } from "./checks.ts";
import { MANIFEST_PATH } from "./model/kube.ts";

const CHANGES = /member\/(add|promote|remove)|transfer-leadership/;

const refused = () => failure("connection-refused", "the connection was refused");

/** These take the place of the session's own. The simulated driver brings the wire. */
export const clients = {
  etcd(server) {
    const { site } = this.driver.wire;
    const send = async ({ path: full, body }, signal) => {
      const [host, path, request] = [this.fleet.reach(server), full.slice("/v3/".length), JSON.parse(body)];
      const kind = CHANGES.test(path) ? "membership" : "look";
      if (path === "maintenance/status") host.askedAt = site.clock.now;
      // When the daemon last asked who the members are is the latest that it could have known of a loss.
      if (request.linearizable) this.listedAt = site.clock.now;
      if (kind === "membership" && !this.driver.wire.cut) checkRequest(site, path, request, this.listedAt ?? 0);
      return this.driver.wire.send({ what: `${path} at ${server}`, kind, host, signal }, () =>
        host.runsEtcd ? site.etcd.answer(host.disk.member, path, request) : refused(),
      );
    };
    return new EtcdClient({ send });
  },

  etcdPeerPort(server) {
    const send = async ({ path }, signal) => {
      const host = this.fleet.reach(server);
      host.askedAt = this.driver.wire.site.clock.now;
      return this.driver.wire.send({ what: `${path} at ${server}'s peer port`, kind: "look", host, signal }, () =>
        host.runsEtcd ? { status: 200, body: "{}" } : refused(),
      );
    };
    return { send };
  },

  kube(server) {
    const send = async (request, signal) => {
      const host = this.fleet.reach(server);
      if (request.path.startsWith(MANIFEST_PATH)) this.driver.wire.site.consent.checkManifest(request.body);
      const kind = request.method === "GET" ? "look" : "write";
      return this.driver.wire.send(
        { what: `${request.method} ${request.path} at ${server}`, kind, host, signal },
        () => (host.runsApi ? this.driver.wire.site.kube.answer(host, request) : refused()),
      );
    };
    return new KubeClient({ send });
  },
};
