import { type Call, waitFor, within } from "@quorate/sdk/internal";
import type { EtcdClient } from "../../clients/etcd/client.ts";
import { compactHistory } from "../../clients/etcd/space.ts";
import { rewriteSecrets } from "../../clients/kube/secrets.ts";
import { serversIn } from "../../cluster/record-access.ts";
import type { ActionTable } from "../../session/action.ts";
import type { Session } from "../../session/session.ts";

const CAUGHT_UP_WITHIN_MS = 60_000;

/** A recovery may start from any member, and will have only the new key. */
async function awaitEveryMember(members: ReadonlyMap<string, EtcdClient>, call: Call): Promise<void> {
  const revisionOn = (name: string, etcd: EtcdClient, least: number): Promise<number> =>
    waitFor(`etcd on ${name} to have the rewritten Secrets`, call, async () => {
      const { revision } = await etcd.status(call.signal);
      if (revision < least) throw new Error(`it is at revision ${revision} of ${least}`);
      return revision;
    });
  const revisions = (least: number): Promise<number[]> =>
    Promise.all([...members].map(([name, etcd]) => revisionOn(name, etcd, least)));
  await revisions(Math.max(...(await revisions(0))));
}

async function rewrite(session: Session, call: Call): Promise<void> {
  call.progress(`rewrote ${await rewriteSecrets(await session.anyKube(call.signal), call.signal)} Secrets`);
  if (session.record.spec.etcd?.external) return;
  const voters = serversIn(session.record).filter(({ voted, leaving }) => voted && !leaving?.committed);
  const members = new Map(voters.map(({ name }) => [name, session.etcd(name)]));
  await within(CAUGHT_UP_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
    awaitEveryMember(members, { ...call, signal }),
  );
  // The database, and so each snapshot, would still have them as they were, in its history and its free pages.
  await compactHistory(members, call);
}

export const secretActions = (): ActionTable => ({ "secrets.rewrite": rewrite });
