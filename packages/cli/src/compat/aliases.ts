// kind's and k3d's commands and flags, and their equivalents in Quorate.

/** Commands that are rewritten, keeping their arguments. `delete` keeps `cluster`, which makes the name optional. */
const ALIASES: readonly (readonly [theirs: RegExp, ours: string])[] = [
  [/^(create cluster|cluster create)$/, "create"],
  [/^cluster (delete|rm)$/, "delete cluster"],
  [/^((get|list) clusters?|cluster (list|ls))$/, "list"],
  [/^cluster start$/, "start"],
  [/^cluster stop$/, "stop"],
];

/** Commands whose arguments differ in Quorate, so the equivalent is only suggested. */
export const EQUIVALENT_COMMANDS: readonly (readonly [theirs: RegExp, ours: string])[] = [
  [/^(load|image import)\b/, "image load NAME IMAGE"],
  [/^(get|export) kubeconfig/, "kubeconfig NAME"],
  [/^export logs/, "support-bundle NAME"],
  [/^(get nodes|node list)/, "status NAME"],
  [/^node\b/, "scale NAME --agents N"],
  [/^cluster edit/, "ports NAME --add 8080:80"],
  [/^registry\b/, "create NAME --local-registry PORT"],
];

export const EQUIVALENT_FLAGS: ReadonlyMap<string, string> = new Map([
  ["--kubeconfig", "Set KUBECONFIG instead."],
  ["--kubeconfig-update-default", "The context is always merged. Set KUBECONFIG to choose the file."],
  ["--kubeconfig-switch-context", "Use --no-switch-context."],
  ["--registry-create", "Use --local-registry PORT."],
  ["--registry-use", "List it under `registries` in a cluster file."],
  ["--registry-config", "Use `registries` in a cluster file."],
  ["--servers-memory", "Use --memory, or each node's `machine.memory` in a cluster file."],
  ["--agents-memory", "Use --memory, or each node's `machine.memory` in a cluster file."],
  ["--k3s-node-label", "Use each node's `labels` in a cluster file."],
  ["--subnet", "Use `driver.subnet` in a cluster file."],
  ["--no-lb", "There is always a load balancer, so that one server can grow to three."],
]);

const KIND_WAIT_TIME = /^(0|(\d+(\.\d+)?(ms|s|m|h))+)$/;

/** kind's `--wait` takes a time, which is dropped, since create always waits. k3d's takes true or false. */
function withPlainWait(argv: readonly string[]): string[] {
  return argv.flatMap((word, index) => {
    const value = word.match(/^--wait=(.*)/)?.[1];
    if (value === "false") return "--detach";
    if (value === "true" || KIND_WAIT_TIME.test(value ?? "")) return "--wait";
    return argv[index - 1] === "--wait" && KIND_WAIT_TIME.test(word) ? [] : word;
  });
}

export function expandAliases(argv: readonly string[]): string[] {
  if (argv[0] === "help") return [...expandAliases(argv.slice(1)), "--help"];
  if (argv[0] === "version") return ["--version"];
  const ours = ALIASES.find(([theirs]) => theirs.test(argv.slice(0, 2).join(" ")))?.[1];
  const words = ours ? [...ours.split(" "), ...argv.slice(2)] : [...argv];
  return words[0] === "create" ? withPlainWait(words) : words;
}
