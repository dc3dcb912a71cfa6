// A driver's schemas as JSON, for a process that does not have its code.
import { z } from "zod";
import { DRIVER_API_VERSION, type DriverSchemas } from "../driver.ts";
import { failure, messageOf } from "../problem.ts";

const jsonSchema = z.record(z.string(), z.unknown());

export const descriptionSchema = z.object({
  apiVersion: z.number(),
  name: z.string(),
  supplies: z.enum(["equipped", "bare", "borrowed"]).optional(),
  exposes: z.boolean().optional(),
  publishes: z.boolean().optional(),
  publishesUdp: z.boolean().optional(),
  ipv6: z.boolean().optional(),
  settings: jsonSchema,
  machineSettings: jsonSchema,
});

export type DriverDescription = z.infer<typeof descriptionSchema>;

const toJson = (schema: z.ZodObject): DriverDescription["settings"] =>
  z.toJSONSchema(schema.strict(), { io: "input", unrepresentable: "any" });

export function describeDriver(driver: DriverSchemas): DriverDescription {
  const { name, supplies, exposes, publishes, publishesUdp, ipv6 } = driver;
  const schemas = { settings: toJson(driver.settings), machineSettings: toJson(driver.machineSettings) };
  return { apiVersion: DRIVER_API_VERSION, name, supplies, exposes, publishes, publishesUdp, ipv6, ...schemas };
}

export function schemasOf(description: DriverDescription): DriverSchemas {
  const { name, supplies, exposes, publishes, publishesUdp, ipv6 } = description;
  const read = (key: "settings" | "machineSettings"): z.ZodObject => {
    try {
      const schema = z.fromJSONSchema({ type: "object", ...description[key], additionalProperties: false });
      if (schema instanceof z.ZodObject) return schema;
      throw new Error("it is not a plain object with `properties`");
    } catch (error) {
      throw failure("bad-driver", `The ${name} driver's schema for ${key} cannot be used: ${messageOf(error)}`);
    }
  };
  return {
    name,
    supplies,
    exposes,
    publishes,
    publishesUdp,
    ipv6,
    settings: read("settings"),
    machineSettings: read("machineSettings"),
  };
}
