import { Args, Errors, Flags, type Interfaces } from "@oclif/core";
import { ADDON_NAMES, LONGEST_TIMEOUT_MS, millisecondsIn, quote } from "@quorate/sdk/internal";

/** Without `ignoreStdin`, oclif would take a missing argument from standard input. */
export const requiredArg = (description: string) => Args.string({ description, required: true, ignoreStdin: true });
export const optionalArg = (description: string) => Args.string({ description, ignoreStdin: true });

/** It always has a value, since `QuorateCommand.parse` fills it in. */
export const nameArg = optionalArg(
  "The cluster's name, which may be left out if there is only one.",
) as Interfaces.Arg<string>;
/** For a destructive command, which never defaults to the only cluster. */
export const requiredNameArg = requiredArg("The cluster's name.");

export const nodeArg = optionalArg("The node. `agent-1` is short for `NAME-agent-1`. The default is the first server.");

export const DEFAULT_NAME = process.env.KIND_CLUSTER_NAME || "default";

export const nameFlag = Flags.string({
  char: "n",
  summary: "The cluster's name, as a flag like kind's.",
  helpValue: "NAME",
});

export function oneName(argument: string | undefined, flag: string | undefined): string | undefined {
  if (argument === undefined || flag === undefined || argument === flag) return argument ?? flag;
  throw new Errors.CLIError(`The cluster is named twice, as ${quote(argument)} and as ${quote(flag)}.`);
}

export const fileFlag = Flags.custom({
  char: "f",
  aliases: ["config"],
  charAliases: ["c"],
  summary: "A cluster file, or - for standard input. It may be kind's or k3d's. Also --config.",
  helpValue: "FILE",
});

export const outputFlag = Flags.custom({ char: "o", helpValue: "FILE" });

export const REPEATED = { multiple: true, multipleNonGreedy: true } as const;

/** A flag that may be given several times, with one value each. */
export const repeatedFlag = Flags.custom(REPEATED);

export const addonsFlag = Flags.option({ options: ADDON_NAMES, ...REPEATED, delimiter: "," });

export const portFlag = (summary: string, char?: "p") =>
  repeatedFlag({ char, summary, helpValue: "[ADDRESS:]PORT:TARGET[/udp][@NODES]" });

export const dockerFlags = {
  image: Flags.string({ char: "i", summary: "The node image.", helpValue: "IMAGE" }),
  port: portFlag(
    "Publish a port of the nodes, such as 8080:80@loadbalancer or 8080:30080@agent:0. It is on loopback, unless an address such as 0.0.0.0 is given.",
    "p",
  ),
  volume: repeatedFlag({
    char: "v",
    summary: "Mount a folder, such as /src:/dst@agent:0, which is the first agent.",
    helpValue: "SOURCE:PATH[@NODES]",
  }),
  cpus: Flags.string({ summary: "Each node's number of CPUs.", helpValue: "N" }),
  memory: Flags.string({ summary: "Each node's memory, such as 2GiB.", helpValue: "SIZE" }),
  "local-registry": Flags.string({
    summary: "Run a registry at localhost:PORT, for you and the nodes.",
    helpValue: "PORT",
  }),
  "k3s-arg": repeatedFlag({
    summary: "An argument of k3s, as in k3d, such as --tls-san=k8s.test@server:*. It is translated.",
    helpValue: "ARGUMENT[@NODES]",
  }),
};

/** Takes a duration as in a cluster file, or a bare number of seconds. */
function durationIn(input: string, leastMs: number, mostMs: number, range: string): number {
  const ms = Math.round(millisecondsIn(input));
  if (ms >= leastMs && ms <= mostMs) return ms;
  throw new Errors.CLIError(`${quote(input)} is not a duration ${range}, such as 90s, 1h30m or 7d.`);
}

export const durationFlag = Flags.custom<number>({
  helpValue: "DURATION",
  parse: async (input) => durationIn(input, 1000, Number.MAX_SAFE_INTEGER, "of 1s or more"),
});

/** Gives the time that long ago. */
export const sinceFlag = Flags.custom<string>({
  summary: "Start this long ago, such as 10m.",
  helpValue: "DURATION",
  async parse(input) {
    const ms = durationIn(input, 1000, Number.MAX_SAFE_INTEGER, "of 1s or more");
    return new Date(Math.max(0, Date.now() - ms)).toISOString();
  },
});

/** A duration that `setTimeout` can hold. */
export const timeoutFlag = Flags.custom<number>({
  helpValue: "DURATION",
  parse: async (input) => durationIn(input, 1, LONGEST_TIMEOUT_MS, "from 1ms to 24d"),
});

export const allowEvenFlag = { "allow-even": Flags.boolean({ summary: "Accept an even number of servers." }) };

/** Counts are parsed by the spec's schema, so that a bad one gets the same error as in a file. */
export const countFlags = {
  servers: Flags.string({ char: "s", summary: "How many nodes run etcd and the control plane.", helpValue: "N" }),
  agents: Flags.string({ char: "a", summary: "How many nodes only run workloads.", helpValue: "N" }),
  ...allowEvenFlag,
};

export const shapeFlags = {
  ...countFlags,
  driver: Flags.string({ summary: "What supplies the machines. The default is docker.", helpValue: "DRIVER" }),
  "kubernetes-version": Flags.string({
    summary: "A minor such as 1.36, or a patch such as v1.36.1.",
    helpValue: "VERSION",
  }),
  addons: addonsFlag({ summary: "Add-ons to turn on, besides networkPolicy and storage." }),
  "api-port": Flags.string({
    summary: "The API's port on this machine's loopback. The default is a free one.",
    helpValue: "PORT",
  }),
};

export const noSnapshotFlag = {
  "no-snapshot": Flags.boolean({
    summary: "Skip the snapshot that is taken before a server is removed, for example if it fails.",
  }),
};

export const lossFlags = {
  file: fileFlag({ summary: "A cluster file that names new hosts for the lost ones." }),
  lost: repeatedFlag({
    summary: "A node that you know to be off, and that stays off. Repeat it for each.",
    helpValue: "NODE",
    delimiter: ",",
  }),
};

export const SNAPSHOT_ID = "An id from `snapshot list`.";

export const identityFlag = {
  identity: Flags.string({ summary: "The age private key that decrypts the snapshot.", helpValue: "FILE" }),
};

export const contextFlag = {
  "no-switch-context": Flags.boolean({ summary: "Leave kubectl's current context as it is." }),
};

export const mergeFlags = {
  ...contextFlag,
  "no-merge": Flags.boolean({ summary: "Leave your kubeconfig as it is." }),
};

export const yesFlag = {
  yes: Flags.boolean({ char: "y", summary: "Do not ask before anything is lost or interrupted." }),
};

export const operationFlags = {
  detach: Flags.boolean({ char: "d", summary: "Return once the daemon has accepted the operation." }),
  timeout: timeoutFlag({
    summary:
      "Fail the operation after this long. Without it, each step has 4 minutes, times the cluster file's `patience`.",
  }),
  ...yesFlag,
};

export const plannedFlags = {
  "dry-run": Flags.boolean({ summary: "Print what would change, what would be lost, and the steps. Do nothing." }),
  ...operationFlags,
};
