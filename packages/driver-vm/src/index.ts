import { defineDriver } from "@quorate/sdk";
import { acceleratorFor } from "./accelerator.ts";
import { VmFleet } from "./fleet.ts";
import { sourceOf } from "./image.ts";
import { DEFAULT_SIZES, schemas } from "./settings.ts";

const EMULATION_TIMEOUT_SCALE = 5;

export default defineDriver({
  ...schemas,
  apiVersion: 1,
  complete(settings) {
    sourceOf(settings);
    return { ...DEFAULT_SIZES, ...settings };
  },
  async patience({ accel }) {
    // A choice that does not work is for `check` to report.
    const accelerator = await acceleratorFor(accel).catch(() => undefined);
    return accelerator === "tcg" ? EMULATION_TIMEOUT_SCALE : 1;
  },
  open: (fleet) => new VmFleet(fleet),
});
