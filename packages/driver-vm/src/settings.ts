import { type DriverSchemas, z } from "@quorate/sdk";

export const schemas = {
  name: "vm",
  settings: z.strictObject({}),
  machineSettings: z.strictObject({}),
} satisfies DriverSchemas;
