import type { Services } from "../engine/services.ts";
import type { Policy } from "./policy.ts";

/** Ends the grants that were revoked while the API was down. */
export const revocations = ({ access }: Services): Policy => ({
  start: (record) => ({
    async onTick({ observed }) {
      if (observed?.kubeNodes) await access.finishRevocations(record);
    },
  }),
});
