import { defineDriver } from "@quorate/sdk";
import { SshFleet } from "./fleet.ts";
import { schemas } from "./settings.ts";

export default defineDriver({ ...schemas, apiVersion: 1, open: (fleet) => new SshFleet(fleet) });
