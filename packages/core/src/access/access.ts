import { randomBytes, X509Certificate } from "node:crypto";
import {
  type Grant,
  grantSchema,
  ProblemError,
  problem,
  problemOf,
  type ReplyOf,
  type RequestOf,
  refusal,
  sha256,
  Turns,
  within,
} from "@quorate/sdk/internal";
import type { KubeClient } from "../clients/kube/client.ts";
import type { ClusterRecord, KeyPair } from "../cluster/record.ts";
import { required } from "../cluster/record-access.ts";
import { leafOptions } from "../pki/authorities.ts";
import { expiryOf } from "../pki/certificate.ts";
import { assertHasApi, exportKubeconfig, issueFor, signerOf } from "../pki/export.ts";
import { silentCall } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import { sharedAddress } from "./address.ts";
import { type Bound, bind, listBound, unbind } from "./bindings.ts";
import type { Entry, Ledger } from "./ledger.ts";

const DEFAULT_TTL_MS = 30 * 86_400_000;
const WITHIN_MS = 45_000;

interface Api {
  readonly kube: KubeClient;
  readonly server: { readonly name: string; readonly address: string };
  readonly signal: AbortSignal;
}

const keyDigest = ({ cert }: KeyPair): string =>
  sha256(String(new X509Certificate(cert).publicKey.export({ type: "spki", format: "pem" })));

const hasExpired = ({ expiresAt }: Grant): boolean => Date.parse(expiresAt) <= Date.now();

/** A grant also ends with its certificate: when that expires, or its CA is rotated out. */
function isInForce(record: ClusterRecord, { grant, authority }: Bound): boolean {
  const { cluster, rotation } = required(record, "authorities");
  const trusted = [cluster, rotation?.others?.cluster ?? cluster].map(keyDigest);
  return trusted.includes(authority) && !hasExpired(grant);
}

/** Gives named people access to clusters, and takes it back. */
export class Access {
  private readonly turns = new Turns();
  /** The revocations that are under way. */
  private readonly requests = new Set<{ readonly cluster: string }>();

  constructor(
    private readonly sessions: Sessions,
    private readonly ledger: Ledger,
  ) {}

  list(record: ClusterRecord): Promise<Grant[]> {
    return this.withApi(record, (api) => this.inForce(record, api));
  }

  grant(
    record: ClusterRecord,
    request: RequestOf<"access.grant">,
    by: string | null,
  ): Promise<ReplyOf<"access.grant">> {
    const { user, role, ttlMs = Math.min(DEFAULT_TTL_MS, leafOptions(record.spec).validForMs) } = request;
    return this.withApi(record, async (api) => {
      const replaced = (await this.inForce(record, api)).filter((each) => each.user === user && each.role !== role);
      const { grant, credential } = await this.issue(record, api, { user, role, grantedBy: by }, ttlMs);
      await this.markRevoked(record, (entry) => replaced.some(({ id }) => id === entry.id), replaced);
      await this.sweep(record, api);
      const { server, notes } = request.server
        ? { server: request.server, notes: [] }
        : sharedAddress(record, api.server);
      const { context, kubeconfig } = exportKubeconfig(record, { credential, user, server });
      return { grant, replaced, server, context, kubeconfig, notes };
    });
  }

  async revoke(record: ClusterRecord, user: string): Promise<Grant[]> {
    const known = this.ledger.of(record.id).some((entry) => entry.user === user);
    const { revoked, kept } = await this.end(record, user, (grant) => grant.user === user);
    if (revoked.length > 0 || known) return revoked;
    const others = [...new Set(kept.map((grant) => grant.user))].join(", ");
    throw refusal("not-found", `${user} has no grant in ${record.name}`, others && `Those who have are: ${others}.`);
  }

  /** A bus admin's own credential. It stays the same from one request to the next, and so is at hand in an outage. */
  async own(record: ClusterRecord, user: string): Promise<KeyPair> {
    assertHasApi(record);
    const admin = sha256(required(record, "authorities").admin.cert);
    const newest = (): Entry | undefined =>
      this.ledger
        .of(record.id)
        .findLast((entry) => entry.user === user && entry.own && !entry.revoked && !hasExpired(entry));
    return this.withApi(record, async (api) => {
      const kept = newest();
      if (kept?.own?.admin === admin && (await this.inForce(record, api)).some(({ id }) => id === kept.id))
        return kept.own;
      const { validForMs } = leafOptions(record.spec);
      return (await this.issue(record, api, { user, role: "admin", grantedBy: user }, validForMs, admin)).credential;
    }).catch((error: unknown) => newest()?.own ?? Promise.reject(error));
  }

  /** Revokes what a user of the bus has granted to itself. A cluster that is down matters only if it is known to have any. */
  async endOwn(user: string, records: readonly ClusterRecord[]): Promise<void> {
    const isOwn = (grant: Grant): boolean => grant.user === user && grant.grantedBy === user;
    const ends = records.map((record) => this.end(record, user, isOwn).then(() => undefined, problemOf));
    const pending = (await Promise.all(ends)).filter((cause) => cause?.code === "revocation-pending");
    if (pending[0]) throw new ProblemError({ ...pending[0], message: pending.map((each) => each?.message).join("; ") });
  }

  /** Whose grants are revoked and not yet ended, unless a request is about to end them. */
  pending({ id }: ClusterRecord): string[] {
    if ([...this.requests].some(({ cluster }) => cluster === id)) return [];
    return [...new Set(this.ledger.of(id).flatMap(({ user, revoked }) => (revoked ? user : [])))];
  }

  finishRevocations(record: ClusterRecord): Promise<void> {
    return this.withApi(record, (api) => this.sweep(record, api));
  }

  /** For restored data, in which a revoked grant may be back. Returns whose grants it has ended. */
  async endUnknown(record: ClusterRecord, kube: KubeClient, signal: AbortSignal): Promise<string[]> {
    const isKnown = ({ grant }: Bound): boolean =>
      this.ledger.of(record.id).some(({ id, revoked }) => id === grant.id && !revoked);
    const unknown = (await listBound(kube, signal)).filter((bound) => !isKnown(bound));
    for (const { grant } of unknown) await unbind(kube, grant, signal);
    return [...new Set(unknown.filter((bound) => isInForce(record, bound)).map(({ grant }) => grant.user))];
  }

  forget({ id }: ClusterRecord): Promise<void> {
    return this.ledger.change(id, () => []);
  }

  /** If the API is down, this fails, and the grants that the ledger has are ended when it is back. */
  private async end(record: ClusterRecord, user: string, matches: (grant: Grant) => boolean) {
    const request = { cluster: record.id };
    this.requests.add(request);
    await this.markRevoked(record, matches);
    const ending = this.withApi(record, async (api) => {
      const all = await this.inForce(record, api);
      const revoked = all.filter(matches);
      await this.markRevoked(record, matches, revoked);
      await this.sweep(record, api);
      return { revoked, kept: all.filter((grant) => !matches(grant)) };
    }).finally(() => this.requests.delete(request));
    return ending.catch((error: unknown) => {
      if (!this.ledger.of(record.id).some(matches)) throw error;
      const { message, needs } = problemOf(error);
      const hint = `The daemon ends it when it reaches the API. Until then, \`quorate status ${record.name}\` has it as a problem.`;
      const pending = problem(
        "revocation-pending",
        `${user}'s access to ${record.name} is not ended yet: ${message}`,
        hint,
      );
      throw new ProblemError({ ...pending, needs });
    });
  }

  private async inForce(record: ClusterRecord, { kube, signal }: Api): Promise<Grant[]> {
    return (await listBound(kube, signal)).filter((bound) => isInForce(record, bound)).map(({ grant }) => grant);
  }

  private async issue(
    record: ClusterRecord,
    { kube, signal }: Api,
    asked: Pick<Grant, "user" | "role" | "grantedBy">,
    ttlMs: number,
    admin?: string,
  ): Promise<{ grant: Grant; credential: KeyPair }> {
    const id = randomBytes(4).toString("hex");
    const kubernetesUser = `${asked.user}#${id}`;
    const credential = await issueFor(record, { user: kubernetesUser, ttlMs });
    const [grantedAt, expiresAt] = [new Date().toISOString(), new Date(expiryOf(credential.cert)).toISOString()];
    const grant = grantSchema.parse({ id, ...asked, kubernetesUser, grantedAt, expiresAt });
    const own = admin === undefined ? undefined : { ...credential, admin };
    await bind(kube, { grant, authority: keyDigest(signerOf(record)) }, signal);
    await this.ledger.change(record.id, (entries) => [...entries, { ...grant, clusterId: record.id, own }]);
    return { grant, credential };
  }

  /** `found` are grants in the cluster, which another daemon may have made. */
  private markRevoked({ id }: ClusterRecord, matches: (entry: Entry) => boolean, found: Grant[] = []): Promise<void> {
    const marked = (entries: Entry[]): Entry[] =>
      [...entries, ...found.map((grant) => ({ ...grant, clusterId: id }))].map((entry) =>
        matches(entry) ? { ...entry, revoked: true } : entry,
      );
    return this.ledger.change(id, marked);
  }

  /** Deletes the bindings that are revoked or no longer in force. */
  private async sweep(record: ClusterRecord, { kube, signal }: Api): Promise<void> {
    const revoked = this.ledger.of(record.id).filter((entry) => entry.revoked);
    for (const grant of revoked) await unbind(kube, grant, signal);
    const lapsed = (await listBound(kube, signal)).flatMap((bound) => (isInForce(record, bound) ? [] : bound.grant));
    for (const grant of lapsed) await unbind(kube, grant, signal);
    const gone = new Set([...revoked, ...lapsed].map(({ id }) => id));
    await this.ledger.change(record.id, (entries) => entries.filter(({ id }) => !gone.has(id)));
  }

  /** One cluster's requests take turns. */
  private async withApi<T>(record: ClusterRecord, work: (api: Api) => Promise<T>): Promise<T> {
    assertHasApi(record);
    const session = await this.sessions.open(record);
    return within(WITHIN_MS * session.timeoutScale, undefined, async (signal) => {
      await session.listMachines(silentCall(signal));
      const name = await session.readyServer(signal);
      const server = { name, address: session.machine(name).address };
      return this.turns.take(record.id, signal, () => work({ kube: session.kube(name), server, signal }));
    }).finally(() => session.close());
  }
}
