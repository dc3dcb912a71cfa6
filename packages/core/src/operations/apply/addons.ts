// Turns add-ons on and off. Unlike `apply`, it reads none of the user's files.
import { refusal } from "@quorate/sdk/internal";
import { assertBuilt } from "../../cluster/guards.ts";
import { withSpec } from "../../cluster/membership.ts";
import type { OperationType } from "../../engine/operation-type.ts";
import { converge } from "./converge.ts";
import { previewChange } from "./preview.ts";
import { specForExisting } from "./spec.ts";

export const addons: OperationType<"addons"> = {
  kind: "addons",
  allowedWhile: ["protected"],
  async preview({ session, call, services }, { enable = [], disable = [] }) {
    const { record } = session;
    assertBuilt(record);
    const both = enable.find((name) => disable.includes(name));
    if (both) throw refusal("usage", `${both} cannot be both enabled and disabled`);
    const on = enable.map((name) => [name, record.spec.addons?.[name] || true]);
    const addons = Object.fromEntries([...on, ...disable.map((name) => [name, false])]);
    const wanted = await specForExisting({ name: record.name, addons }, record, services.drivers);
    return session.drafting(withSpec(record, wanted), async (drafted) => {
      const { digests } = await drafted.sources(call);
      return { ...(await previewChange("addons", drafted, record, [], digests, call)), wanted };
    });
  },
  run: (job) => converge(job, { leavesDrift: true }),
};
