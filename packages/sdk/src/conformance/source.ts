import type { Driver } from "../driver.ts";
import { loadDriver } from "../load.ts";

export type DriverSource = { readonly module: string };

export const openDriver = async (source: DriverSource): Promise<{ driver: Driver; close(): Promise<void> }> => ({
  driver: await loadDriver(source.module),
  close: async () => undefined,
});
