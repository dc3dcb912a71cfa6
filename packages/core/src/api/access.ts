// The handlers that hand out kubeconfigs.
import { LOCAL_USER } from "../engine/sender.ts";
import type { Services } from "../engine/services.ts";
import { assertHasApi, exportKubeconfig, issueFor } from "../pki/export.ts";
import type { Handlers } from "./handlers.ts";

export const accessHandlers = ({ store, access }: Services): Partial<Handlers> => ({
  "access.grant": (request, { user }) => access.grant(store.get(request.name), request, user),
  "access.list": async ({ name }) => ({ grants: await access.list(store.get(name)) }),
  "access.revoke": async ({ name, user }) => ({ revoked: await access.revoke(store.get(name), user) }),
  async "cluster.kubeconfig"({ name, credential: asked }, { user }) {
    const record = store.get(name);
    assertHasApi(record);
    if (asked) return exportKubeconfig(record, { credential: await issueFor(record, asked), user: asked.user });
    // The owner of the state folder has the shared credential anyway, which works whatever has become of RBAC's objects.
    const isNamed = user !== null && user !== LOCAL_USER;
    return exportKubeconfig(record, isNamed ? { credential: await access.own(record, user) } : {});
  },
});
