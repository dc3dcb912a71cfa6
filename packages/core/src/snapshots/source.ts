// Chooses the etcd member to take a snapshot from.
import { type Call, messageOf, problemOf, unknownOutcome, within } from "@quorate/sdk/internal";
import type { EtcdClient, MemberStatus } from "../clients/etcd/client.ts";
import { serversIn } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";

const ANSWER_WITHIN_MS = 5000;

interface Source {
  readonly name: string;
  readonly client: EtcdClient;
  readonly status: MemberStatus;
}

function membersOf(session: Session, running: readonly string[]): Omit<Source, "status">[] {
  const endpoints = session.record.spec.etcd?.external?.endpoints;
  if (!endpoints) return running.map((name) => ({ name, client: session.etcd(name) }));
  return running.flatMap((via) =>
    endpoints.map((endpoint) => ({
      name: `${endpoint} by way of ${via}`,
      client: session.externalEtcd(via, endpoint),
    })),
  );
}

/** The leader as soon as it answers, or else the voter with the highest revision. A learner may lack most data. */
export async function bestSource(session: Session, call: Call): Promise<Source> {
  if (session.machines.size === 0) await session.listMachines(call);
  const { name: cluster } = session.record;
  const running = serversIn(session.record)
    // The `parked` servers may form a quorum of the old etcd cluster, from before a recovery.
    .filter(({ name, leaving }) => session.isRunning(name) && !leaving?.parked)
    .map(({ name }) => name);
  const voters: Source[] = [];
  const errors: [member: string, error: unknown][] = [];
  await new Promise((done) => {
    const asked = membersOf(session, running).map(async (member) => {
      try {
        const status = await within(ANSWER_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
          member.client.status(signal),
        );
        if (status.isLearner) throw new Error("it is only a learner");
        voters.push({ ...member, status });
        if (status.leads) done(undefined);
      } catch (error) {
        errors.push([member.name, error]);
      }
    });
    void Promise.all(asked).then(done);
  });
  call.signal.throwIfAborted();

  const [best] = voters.sort(({ status: a }, { status: b }) => +b.leads - +a.leads || b.revision - a.revision);
  if (best) return best;
  const causes = errors.map(([member, error]) => `${member}: ${messageOf(error)}`).join("; ") || "no server is running";
  throw (
    errors.find(([, error]) => problemOf(error).needs)?.[1] ??
    unknownOutcome(
      "no-etcd",
      `Cannot take a snapshot of ${cluster}, since no etcd member answers (${causes})`,
      `See \`quorate status ${cluster}\`.`,
    )
  );
}
