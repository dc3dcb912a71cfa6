import { failure } from "@quorate/sdk/internal";
import type { Member, MemberReport } from "../../cluster/quorum.ts";
import { type Connection, errorMessageOf } from "../connection.ts";

export interface MemberStatus extends MemberReport {
  readonly leads: boolean;
  readonly isLearner: boolean;
  /** "no leader", and any alarms. */
  readonly errors: readonly string[];
}

/** etcd's JSON gateway omits every field that has its zero value. */
interface WireMember {
  readonly ID: string;
  readonly name?: string;
  readonly peerURLs?: readonly string[];
  readonly isLearner?: boolean;
}

interface WireStatus {
  readonly header: { readonly member_id: string; readonly revision?: string };
  readonly version?: string;
  readonly dbSize?: string;
  readonly leader?: string;
  readonly isLearner?: boolean;
  readonly errors?: readonly string[];
}

const SLOW_WITHIN_MS = 10 * 60_000;

const memberOf = ({ ID, name = "", peerURLs = [], isLearner }: WireMember): Member => ({
  id: ID,
  name,
  peerUrl: peerURLs[0] ?? "",
  votes: !isLearner,
});

/** A client of one etcd member, through its JSON gateway. A learner answers only `status`. */
export class EtcdClient {
  constructor(readonly connection: Connection) {}

  async status(signal: AbortSignal): Promise<MemberStatus> {
    const status = await this.call<WireStatus>("maintenance/status", {}, signal);
    const { header, leader, version = "", dbSize = 0, isLearner = false, errors = [] } = status;
    return {
      leads: leader === header.member_id,
      version,
      knowsLeader: leader !== undefined,
      revision: Number(header.revision ?? 0),
      databaseBytes: Number(dbSize),
      alarms: [...new Set(errors.flatMap((error) => error.match(/alarm:\s*(\w+)/)?.[1] ?? []))],
      isLearner,
      errors,
    };
  }

  /** The `local` view may be stale, but needs no quorum. */
  async members(view: "agreed" | "local", signal: AbortSignal): Promise<Member[]> {
    const request = { linearizable: view === "agreed" };
    const { members } = await this.call<{ members: WireMember[] }>("cluster/member/list", request, signal);
    return members.map(memberOf);
  }

  async addLearner(peerUrl: string, signal: AbortSignal): Promise<void> {
    await this.call("cluster/member/add", { peerURLs: [peerUrl], isLearner: true }, signal);
  }

  async promote({ id }: Member, signal: AbortSignal): Promise<void> {
    await this.call("cluster/member/promote", { ID: id }, signal);
  }

  async remove({ id }: Member, signal: AbortSignal): Promise<void> {
    await this.call("cluster/member/remove", { ID: id }, signal);
  }

  /** Gives each voter the peer URLs that it has, which makes every member write that voter's entry again. */
  async saveVoters(signal: AbortSignal): Promise<void> {
    const { members } = await this.call<{ members: WireMember[] }>(
      "cluster/member/list",
      { linearizable: true },
      signal,
    );
    for (const { ID, peerURLs, isLearner } of members)
      if (!isLearner) await this.call("cluster/member/update", { ID, peerURLs }, signal);
  }

  /** Must be sent to the leader. */
  async moveLeader({ id }: Member, signal: AbortSignal): Promise<void> {
    await this.call("maintenance/transfer-leadership", { targetID: id }, signal);
  }

  /** Drops the history before the revision, and returns once that is done. */
  async compact(revision: number, signal: AbortSignal): Promise<void> {
    await this.call("kv/compaction", { revision: String(revision), physical: true }, signal, SLOW_WITHIN_MS);
  }

  /** The member serves no other request until this is done. */
  async defragment(signal: AbortSignal): Promise<void> {
    await this.call("maintenance/defragment", {}, signal, SLOW_WITHIN_MS);
  }

  async disarm(alarm: string, signal: AbortSignal): Promise<void> {
    const path = "maintenance/alarm";
    const { alarms = [] } = await this.call<{ alarms?: { alarm: string }[] }>(path, { action: "GET" }, signal);
    for (const raised of alarms.filter((each) => each.alarm === alarm))
      await this.call(path, { ...raised, action: "DEACTIVATE" }, signal);
  }

  /** `prefix` ends in a slash. */
  async countKeys(prefix: string, signal: AbortSignal): Promise<number> {
    const [key, end] = [prefix, `${prefix.slice(0, -1)}0`].map((text) => Buffer.from(text).toString("base64"));
    const reply = await this.call<{ count?: string }>("kv/range", { key, range_end: end, count_only: true }, signal);
    return Number(reply.count ?? 0);
  }

  private async call<Reply>(path: string, body: object, signal: AbortSignal, withinMs?: number): Promise<Reply> {
    const request = { method: "POST", path: `/v3/${path}`, body: JSON.stringify(body), withinMs };
    const response = await this.connection.send(request, signal);
    if (response.status !== 200) throw failure("etcd-error", errorMessageOf(response));
    return JSON.parse(response.body);
  }
}
