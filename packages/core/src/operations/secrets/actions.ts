import { compactHistory } from "../../clients/etcd/space.ts";
import { rewriteSecrets } from "../../clients/kube/secrets.ts";
import { serversIn } from "../../cluster/record-access.ts";
import type { ActionTable } from "../../session/action.ts";

export const secretActions = (): ActionTable => ({
  async "secrets.rewrite"(session, call) {
    call.progress(`rewrote ${await rewriteSecrets(await session.anyKube(call.signal), call.signal)} Secrets`);
    if (session.record.spec.etcd?.external) return;
    // The database, and so each snapshot, would still have them as they were, in its history and its free pages.
    const running = serversIn(session.record).filter(({ name, voted }) => voted && session.isRunning(name));
    await compactHistory(new Map(running.map(({ name }) => [name, session.etcd(name)])), call);
  },
});
