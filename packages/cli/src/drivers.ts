import { schemas as docker, settingsFromEnvironment } from "@quorate/driver-docker/settings";
import { SECRETS, schemas as ssh } from "@quorate/driver-ssh/settings";
import { schemas as vm } from "@quorate/driver-vm/settings";
import { DEFAULT_DRIVER, type DriverDefaults, type DriverSchemas } from "@quorate/sdk/internal";
import { remoteBus } from "./daemon/remote.ts";

export const DRIVERS: readonly DriverSchemas[] = [docker, ssh, vm];

export const builtIn = (name: unknown): DriverSchemas | undefined => DRIVERS.find((driver) => driver.name === name);

/** Driver settings from this shell, such as DOCKER_HOST, which the daemon cannot see. None for a remote daemon. */
export const driverDefaults = async (driver: string = DEFAULT_DRIVER): Promise<DriverDefaults> =>
  driver === docker.name && !remoteBus() ? { docker: await settingsFromEnvironment(process.env) } : {};

export const secretsFromEnvironment = (): Record<string, string> =>
  Object.fromEntries(
    Object.values(SECRETS).flatMap((name) =>
      process.env[name] && !(name === SECRETS.agent && remoteBus()) ? [[name, process.env[name]]] : [],
    ),
  );
