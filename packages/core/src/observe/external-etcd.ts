import { type Call, failure, messageOf } from "@quorate/sdk/internal";
import { serversIn } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";

/** What etcd's JSON gateway says under `auth enable`, to a certificate with a common name and to one without. */
const WANTS_USER = /CommonName of client sending a request against gateway|user name is empty/;

function assertNoAuth(error: unknown): void {
  if (WANTS_USER.test(messageOf(error)))
    throw failure(
      "external-etcd",
      "The external etcd has its own authentication on, and its JSON gateway, which Quorate uses, takes no certificate as a user",
      "Use an etcd that is this cluster's alone, with `--client-cert-auth`, and run `etcdctl auth disable` there.",
    );
}

/** Checks that the server reaches every member and, for a new cluster, that etcd holds no other cluster's data. */
export async function checkExternalEtcd(session: Session, server: string, { signal }: Call): Promise<void> {
  const { etcd, kubeadm } = session.record.spec;
  const endpoints = etcd?.external?.endpoints ?? [];
  const faultsOf = async (endpoint: string): Promise<string[]> => {
    const status = session.externalEtcd(server, endpoint).status(signal);
    const { errors } = await status.catch((error: unknown) => {
      assertNoAuth(error);
      return { errors: [messageOf(error)] };
    });
    return errors.map((error) => `${endpoint}: ${error}`);
  };
  const faults = (await Promise.all(endpoints.map(faultsOf))).flat();
  if (faults.length > 0)
    throw failure(
      "external-etcd",
      `${server} cannot use the external etcd (${faults.join("; ")})`,
      "Check the endpoints, the firewall, the three files under `etcd.external`, and that etcd has `--enable-grpc-gateway`.",
    );
  if (serversIn(session.record).some(({ voted }) => voted)) return;

  const flags = kubeadm?.clusterConfiguration?.apiServer?.extraArgs ?? [];
  const prefix = `${(flags.findLast(({ name }) => name === "etcd-prefix")?.value ?? "/registry").replace(/^\/?/, "/").replace(/\/$/, "")}/`;
  const keys = await session
    .externalEtcd(server, endpoints[0] ?? "")
    .countKeys(prefix, signal)
    .catch((error: unknown) => {
      assertNoAuth(error);
      throw error;
    });
  if (keys === 0) return;
  const hint = "Quorate never wipes it. Use an empty etcd, or give the API server another `etcd-prefix`.";
  throw failure("etcd-in-use", `The external etcd holds a cluster's data already: ${keys} keys under ${prefix}`, hint);
}
