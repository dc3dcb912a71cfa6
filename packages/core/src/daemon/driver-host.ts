// A plug-in's process. It reads a line of JSON, serves the driver as a remote one, and ends when its input closes.
import { createInterface } from "node:readline";
import {
  failure,
  loadDriver,
  locateDriver,
  messageOf,
  problemOf,
  type ServedDriver,
  serveDriver,
} from "@quorate/sdk/internal";
import { type HostOrders, type HostReport, lineOf } from "./host-orders.ts";

const report = (what: HostReport, then?: () => void): boolean => process.stdout.write(`\n${lineOf(what)}\n`, then);
const fail = (error: unknown): boolean => report({ error: problemOf(error) }, () => process.exit(1));

async function serve({ name, source, home, ...options }: HostOrders): Promise<ServedDriver> {
  const driver = await loadDriver(locateDriver(source, home));
  if (driver.name !== name)
    throw failure(
      "bad-driver",
      `${source} is the driver ${driver.name}, not ${name}`,
      "Correct its name under `drivers` in config.yaml.",
    );
  const served = await serveDriver(driver, options);
  served.closed.catch(fail);
  report({});
  return served;
}

let served: ServedDriver | undefined;
process.stdout.on("error", () => undefined);
for (const event of ["uncaughtException", "unhandledRejection"])
  process.on(event, (error: unknown) => {
    console.error(error);
    fail(failure("driver-failed", `it threw: ${messageOf(error)}`));
  });
createInterface({ input: process.stdin })
  .once("line", (line) => {
    serve(JSON.parse(line)).then((driver) => {
      served = driver;
    }, fail);
  })
  .once("close", () => void Promise.resolve(served?.close()).finally(() => process.exit(0)));
