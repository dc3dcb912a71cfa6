import { z } from "zod";
import { ADDON_NAMES } from "../addon-images.ts";
import { type Endpoint, named, operation, plan, planFields } from "./fields.ts";

const names = z.array(z.enum(ADDON_NAMES)).max(100).optional();
const change = named.extend({ enable: names, disable: names, ...planFields });

export const addonProtocol = {
  "addons.plan": { summary: "Says what `cluster.addons` would change and do.", request: change, reply: plan },
  "cluster.addons": { summary: "Starts to turn add-ons on or off.", request: change, reply: operation },
} as const satisfies Record<string, Endpoint>;
