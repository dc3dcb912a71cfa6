// Follows a renewal into the kubeconfigs that the CLI has merged, since a user of kubectl alone runs no command that would.
import { renewalMarginOf } from "@quorate/sdk/internal";
import { Merges } from "@quorate/sdk/kubeconfig";
import { exportKubeconfig } from "../pki/export.ts";
import type { Policy } from "./policy.ts";

/** It looks once after each operation and each start of the daemon. If that fails, the CLI's `status` has a note. */
export const mergedKubeconfigs = (home: string): Policy => ({
  start(record) {
    if (!renewalMarginOf(record.spec) || record.roll) return undefined;
    let looked = false;
    return {
      async onTick() {
        if (looked) return;
        looked = true;
        const { kubeconfig } = exportKubeconfig(record);
        await new Merges(home, record.name).renew(kubeconfig);
      },
    };
  },
});
