import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";

const USAGE =
  "npm run test:conformance -- [--network-policy] [--resume] [--minutes N] [--processes N] [--output FOLDER] [PATTERN...]";

/** Each has ginkgo's filter for its tests, and a folder within that of the version's results. */
const SUITES = {
  conformance: { labels: "Conformance", folder: "" },
  networkPolicy: { labels: "Feature: containsAny NetworkPolicy", folder: "network-policy" },
};

function count(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag} takes a whole number above 0, not "${text}"`);
  return Number(text);
}

function parse(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      "network-policy": { type: "boolean", default: false },
      resume: { type: "boolean", default: false },
      minutes: { type: "string", default: "240" },
      // Tests mostly wait, but too many at once starve etcd.
      processes: { type: "string", default: `${Math.min(2 * availableParallelism(), 8)}` },
      output: { type: "string", default: "conformance-results" },
    },
  });
  return {
    ...values,
    suite: SUITES[values["network-policy"] ? "networkPolicy" : "conformance"],
    minutes: count("minutes", values.minutes),
    processes: count("processes", values.processes),
    focus: new RegExp(positionals.join("|")),
  };
}

/** Exits with the usage if the arguments are wrong. */
export function options(args: string[]): ReturnType<typeof parse> {
  try {
    return parse(args);
  } catch (error) {
    console.error(`${(error as Error).message}\nUsage: ${USAGE}`);
    process.exit(2);
  }
}
