import { fileURLToPath } from "node:url";
import { describeConformance } from "@quorate/sdk/vitest";

const module = fileURLToPath(new URL("../dist/index.js", import.meta.url));

// A folder cannot keep these parts of the contract. Remove them all once the machines are real.
const skip = {
  root: "commands run as you",
  system: "a folder has no systemd",
  network: "a folder has no address of its own",
};

describeConformance("DRIVER_NAME", { source: { module }, settings: {} }, { skip });
