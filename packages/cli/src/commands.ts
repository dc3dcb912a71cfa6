import type { Command } from "@oclif/core";

const COMMANDS: Readonly<Record<string, () => Promise<Command.Class>>> = {
  "access:grant": async () => (await import("./commands/access/grant.ts")).AccessGrant,
  "access:list": async () => (await import("./commands/access/list.ts")).AccessList,
  "access:revoke": async () => (await import("./commands/access/revoke.ts")).AccessRevoke,
  addons: async () => (await import("./commands/addons.ts")).Addons,
  adopt: async () => (await import("./commands/adopt.ts")).Adopt,
  apply: async () => (await import("./commands/apply.ts")).Apply,
  "bundle:create": async () => (await import("./commands/bundle/create.ts")).BundleCreate,
  cancel: async () => (await import("./commands/cancel.ts")).Cancel,
  "certs:check": async () => (await import("./commands/certs/check.ts")).CertsCheck,
  "certs:renew": async () => (await import("./commands/certs/renew.ts")).CertsRenew,
  "certs:rotate-ca": async () => (await import("./commands/certs/rotate-ca.ts")).CertsRotateCa,
  completion: async () => (await import("./commands/completion.ts")).Completion,
  convert: async () => (await import("./commands/convert.ts")).Convert,
  create: async () => (await import("./commands/create.ts")).Create,
  "daemon:env": async () => (await import("./commands/daemon/env.ts")).DaemonEnv,
  "daemon:install": async () => (await import("./commands/daemon/install.ts")).DaemonInstall,
  "daemon:logs": async () => (await import("./commands/daemon/logs.ts")).DaemonLogs,
  "daemon:run": async () => (await import("./commands/daemon/run.ts")).DaemonRun,
  "daemon:start": async () => (await import("./commands/daemon/start.ts")).DaemonStart,
  "daemon:status": async () => (await import("./commands/daemon/status.ts")).DaemonStatus,
  "daemon:stop": async () => (await import("./commands/daemon/stop.ts")).DaemonStop,
  "daemon:uninstall": async () => (await import("./commands/daemon/uninstall.ts")).DaemonUninstall,
  "daemon:user:add": async () => (await import("./commands/daemon/user/add.ts")).UserAdd,
  "daemon:user:list": async () => (await import("./commands/daemon/user/list.ts")).UserList,
  "daemon:user:remove": async () => (await import("./commands/daemon/user/remove.ts")).UserRemove,
  delete: async () => (await import("./commands/delete.ts")).Delete,
  doctor: async () => (await import("./commands/doctor.ts")).Doctor,
  drill: async () => (await import("./commands/drill.ts")).Drill,
  "driver:add": async () => (await import("./commands/driver/add.ts")).DriverAdd,
  "driver:list": async () => (await import("./commands/driver/list.ts")).DriverList,
  "driver:new": async () => (await import("./commands/driver/new.ts")).DriverNew,
  "driver:remove": async () => (await import("./commands/driver/remove.ts")).DriverRemove,
  "driver:test": async () => (await import("./commands/driver/test.ts")).DriverTest,
  events: async () => (await import("./commands/events.ts")).Events,
  exec: async () => (await import("./commands/exec.ts")).Exec,
  forget: async () => (await import("./commands/forget.ts")).Forget,
  history: async () => (await import("./commands/history.ts")).History,
  "image:load": async () => (await import("./commands/image/load.ts")).ImageLoad,
  init: async () => (await import("./commands/init.ts")).Init,
  kubeconfig: async () => (await import("./commands/kubeconfig.ts")).Kubeconfig,
  list: async () => (await import("./commands/list.ts")).List,
  logs: async () => (await import("./commands/logs.ts")).Logs,
  ports: async () => (await import("./commands/ports.ts")).Ports,
  recover: async () => (await import("./commands/recover.ts")).Recover,
  repair: async () => (await import("./commands/repair.ts")).Repair,
  restart: async () => (await import("./commands/restart.ts")).Restart,
  scale: async () => (await import("./commands/scale.ts")).Scale,
  schema: async () => (await import("./commands/schema.ts")).Schema,
  "secrets:rotate-key": async () => (await import("./commands/secrets/rotate-key.ts")).SecretsRotateKey,
  secure: async () => (await import("./commands/secure.ts")).Secure,
  shell: async () => (await import("./commands/shell.ts")).Shell,
  "snapshot:download": async () => (await import("./commands/snapshot/download.ts")).SnapshotDownload,
  "snapshot:list": async () => (await import("./commands/snapshot/list.ts")).SnapshotList,
  "snapshot:remove": async () => (await import("./commands/snapshot/remove.ts")).SnapshotRemove,
  "snapshot:restore": async () => (await import("./commands/snapshot/restore.ts")).SnapshotRestore,
  "snapshot:save": async () => (await import("./commands/snapshot/save.ts")).SnapshotSave,
  spec: async () => (await import("./commands/spec.ts")).Spec,
  start: async () => (await import("./commands/start.ts")).Start,
  status: async () => (await import("./commands/status.ts")).Status,
  stop: async () => (await import("./commands/stop.ts")).Stop,
  "support-bundle": async () => (await import("./commands/support-bundle.ts")).SupportBundle,
  "terraform:install": async () => (await import("./commands/terraform/install.ts")).TerraformInstall,
  timeline: async () => (await import("./commands/timeline.ts")).Timeline,
  upgrade: async () => (await import("./commands/upgrade.ts")).Upgrade,
  validate: async () => (await import("./commands/validate.ts")).Validate,
  wait: async () => (await import("./commands/wait.ts")).Wait,
};

export const COMMAND_IDS = Object.keys(COMMANDS);

/** True if the words begin with a command, or are a topic such as `daemon user`. */
export const isKnown = (words: readonly string[]): boolean =>
  COMMAND_IDS.some((id) => id.split(":").every((word, index) => word === (words[index] ?? word)));

/** Loads only the command that is named. Help, which names none, and completion need them all. */
export async function commandsFor(argv: readonly string[]): Promise<Record<string, Command.Class>> {
  const all = Object.entries(COMMANDS);
  const named = all.filter(([id]) => id.split(":").every((word, index) => word === argv[index]));
  const needed = named.length > 0 && argv[0] !== "completion" ? named : all;
  return Object.fromEntries(await Promise.all(needed.map(async ([id, load]) => [id, await load()])));
}
