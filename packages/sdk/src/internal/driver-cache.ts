// Drivers' descriptions, cached in QUORATE_HOME so that cluster files can be validated while a driver is offline.
import { rm } from "node:fs/promises";
import { type DriverDescription, descriptionSchema } from "../remote/description.ts";
import { readDocument, writeDocument } from "./document.ts";
import { driverFolder } from "./home.ts";

export const readDescription = (home: string, driver: string): Promise<DriverDescription | undefined> =>
  readDocument(`${driverFolder(home, driver)}.json`, descriptionSchema).catch(() => undefined);

export const keepDescription = (home: string, description: DriverDescription): Promise<void> =>
  writeDocument(`${driverFolder(home, description.name)}.json`, description);

export const dropDescription = (home: string, driver: string): Promise<void> =>
  rm(`${driverFolder(home, driver)}.json`, { force: true });
