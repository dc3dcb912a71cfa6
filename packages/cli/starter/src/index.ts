import { defineDriver } from "@quorate/sdk";
import { FolderFleet } from "./fleet.ts";
import { machineSettings, settings } from "./settings.ts";

export default defineDriver({
  name: "DRIVER_NAME",
  apiVersion: 1,
  supplies: "bare",
  settings,
  machineSettings,
  open: (request) => new FolderFleet(request),
});
