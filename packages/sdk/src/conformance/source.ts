import { type BusAddress, connectBus } from "../bus/address.ts";
import type { Driver } from "../driver.ts";
import { loadDriver } from "../load.ts";
import { askDescription, remoteDriver } from "../remote/driver.ts";

/** Where any process can find the driver: the absolute path of its module or package, or its name on a bus. */
export type DriverSource = { readonly module: string } | { readonly remote: string; readonly bus: BusAddress };

export async function openDriver(source: DriverSource): Promise<{ driver: Driver; close(): Promise<void> }> {
  if ("module" in source) return { driver: await loadDriver(source.module), close: async () => undefined };
  const connection = await connectBus(source.bus, {});
  const close = (): Promise<void> => connection.close();
  try {
    return { driver: remoteDriver(connection, await askDescription(connection, source.remote)), close };
  } catch (error) {
    await close();
    throw error;
  }
}
