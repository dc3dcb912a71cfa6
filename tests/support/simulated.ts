import { build } from "esbuild";
import { inCheckout } from "./example.ts";

/** Gives the user the driver `simulated`, whose machines do all that they are told at once. */
export async function addSimulatedDriver(user) {
  // Test files run side by side.
  const outfile = inCheckout(`node_modules/.cache/quorate-test/simulated-${process.env.VITEST_POOL_ID}.mjs`);
  const options = { bundle: true, packages: "external", platform: "node", format: "esm", loader: { ".sh": "text" } };
  await build({ entryPoints: [inCheckout("bench/simulated/driver.ts")], outfile, ...options });
  await user.quorate("driver", "add", outfile);
}
