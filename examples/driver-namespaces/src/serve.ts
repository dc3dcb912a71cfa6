// Offers the driver over a daemon's bus, so that only this process needs root.
import { problemOf, serveDriver } from "@quorate/sdk";
import driver from "./index.ts";

try {
  const served = await serveDriver(driver);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void served.close());
  console.log(`Serving the ${driver.name} driver.`);
  await served.closed;
} catch (error) {
  const { message, hint = "" } = problemOf(error);
  console.error(`Error: ${message}\n${hint}`.trim());
  process.exitCode = 1;
}
