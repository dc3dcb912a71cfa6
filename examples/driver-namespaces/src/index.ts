import { defineDriver, z } from "@quorate/sdk";
import { NamespaceFleet } from "./fleet.ts";
import { settings } from "./settings.ts";

export default defineDriver({
  name: "namespaces",
  apiVersion: 1,
  supplies: "bare",
  settings,
  machineSettings: z.strictObject({}),
  open: (request) => new NamespaceFleet(request),
});
