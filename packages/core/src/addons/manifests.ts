import type { Addon } from "./addon.ts";

/** The user's manifests, from the cluster file's `manifests`. */
export const manifests: Addon = {
  name: "manifests",
  label: "apply manifests",
  after: "controllers",
  digest: (_record, { digests }) => digests.manifests,
  manifests: async (session, call) => (await session.sources(call)).manifests,
};
