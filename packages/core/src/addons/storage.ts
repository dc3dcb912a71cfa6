import { parseManifests } from "../clients/kube/manifests.ts";
import { INSTALL_ONCE_DIGEST } from "../cluster/record-access.ts";
import { readIfThere } from "../session/shell.ts";
import type { Addon } from "./addon.ts";

/** Where kindest/node has the manifest. */
const PATH = "/kind/manifests/default-storage.yaml";

/** The default StorageClass, if the node image has one. Machines installed from a bundle have none. */
export const storage: Addon = {
  name: "storage",
  label: "install the default StorageClass",
  after: "api",
  digest: ({ bare }) => (bare ? undefined : INSTALL_ONCE_DIGEST),
  manifests: async (session, call) =>
    parseManifests(PATH, await readIfThere(session, await session.readyServer(call.signal), PATH, call)),
};
