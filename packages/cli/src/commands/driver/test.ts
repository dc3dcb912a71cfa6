import { Console } from "node:console";
import { type Outcome, runChecks } from "@quorate/sdk/conformance";
import { problem, problemOf } from "@quorate/sdk/internal";
import { EXIT, QuorateCommand } from "../../command.ts";
import { describeOutcome, summaryOf } from "../../conformance/report.ts";
import { INTERRUPTED, stopSignal } from "../../conformance/stop.ts";
import { openTrial, skipsOf } from "../../conformance/trial.ts";
import { fileFlag, repeatedFlag, requiredArg } from "../../flags.ts";
import { tell } from "../../render/terminal.ts";

export class DriverTest extends QuorateCommand {
  static override summary = "Check a driver against the contract, on two machines that it makes and releases.";
  static override description =
    "The file gives `driver`, `patience`, and the `machine` of its first two nodes. No Kubernetes is started. " +
    "Ctrl-C releases the machines.";
  static override examples = [
    "quorate driver test docker",
    { description: "A package's folder, with settings:", command: "quorate driver test ./my-driver -f cluster.yaml" },
  ];
  static override args = {
    driver: requiredArg("A name from `quorate driver list`, an npm package's name, or a path."),
  };
  static override flags = {
    file: fileFlag(),
    skip: repeatedFlag({ summary: "Checks to leave out.", helpValue: "ID,ID", delimiter: "," }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(DriverTest);
    // What the driver logs is no part of the result.
    globalThis.console = new Console(process.stderr);
    const skips = skipsOf(flags.skip ?? []);
    const trial = await openTrial(args.driver, flags.file);

    const call = { signal: stopSignal(), progress: (message: string): void => tell(`         ${message}`) };
    const checks: Outcome[] = [];
    const errors: unknown[] = [];
    tell(`Checking the ${trial.driver.name} driver, on the cluster ${trial.request.cluster.name}.`);
    try {
      for await (const outcome of runChecks(trial, call, skips)) {
        checks.push(outcome);
        tell(describeOutcome(outcome));
      }
    } catch (error) {
      errors.push(error);
    }
    await trial.close(call.progress).catch((error: unknown) => errors.unshift(error));

    const result = { driver: trial.driver.name, checks };
    const failed = checks.some(({ state }) => state === "failed");
    if (errors.length > 0) this.fail(problemOf(errors[0]), result);
    else if (failed) this.fail(problem("contract-broken", summaryOf(result)), result);
    else this.print(result, `${summaryOf(result)}.`);
    if (errors[0] === INTERRUPTED) process.exitCode = EXIT.interrupted;
  }
}
