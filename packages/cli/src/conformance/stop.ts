import { failure, messageOf } from "@quorate/sdk/internal";
import { EXIT } from "../command.ts";
import { tell } from "../render/terminal.ts";

export const INTERRUPTED = failure("interrupted", "The checks were interrupted", "The machines were released.");

/** Turns whatever would end this process into an abort, so that the driver's machines are released first. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(INTERRUPTED);
  process.stderr.on("error", interrupt);
  process.on("SIGTERM", interrupt).on("SIGHUP", interrupt);
  process.once("SIGINT", () => {
    process.once("SIGINT", () => process.exit(EXIT.interrupted));
    tell("Releasing the machines. Press Ctrl-C again to exit without releasing them.");
    interrupt();
  });
  process.on("uncaughtException", (error) =>
    stop.abort(failure("driver-crashed", `The driver threw outside any call: ${messageOf(error)}`)),
  );
  return stop.signal;
}
