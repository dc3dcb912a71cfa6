import { schemas as docker, settingsFromEnvironment } from "@quorate/driver-docker/settings";
import type { DriverDefaults, DriverSchemas } from "@quorate/sdk";

export const DRIVERS: readonly [DriverSchemas, ...DriverSchemas[]] = [docker];

/** What this shell says of each driver, which the daemon cannot know. */
export const driverDefaults = async (): Promise<DriverDefaults> => ({
  docker: await settingsFromEnvironment(process.env),
});
