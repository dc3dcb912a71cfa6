import { type DriverSchemas, localPath, whole, z } from "@quorate/sdk";

/** `ssh` puts these into a ProxyCommand's shell, so they hold nothing that a shell would act on. */
const user = z.string().regex(/^\w[\w.@-]*$/, "must be a user's name");
const host = z.string().regex(/^\w[\w.@-]*$/, "must be a host's name, address or alias. A port goes in `port`");

const login = {
  user: user.describe("The user to log in as. The default is ssh's."),
  port: whole(1, 65_535).describe("sshd's port. The default is ssh's."),
  identityFile: localPath.describe("A private key, tried before those of ssh's config."),
};

const settings = z
  .strictObject({
    ...login,
    configFile: localPath.describe("Read instead of `~/.ssh/config`."),
    hostKeys: z
      .enum(["ask", "accept-new"])
      .describe("What to do with a host that is not in `known_hosts`. The default is `ask`."),
  })
  .partial();

const machineSettings = z
  .strictObject({
    host: host.describe("What you would give `ssh`: a name, an address or an alias."),
    ...login,
    hostKey: z
      .string()
      .regex(
        /^(SHA256:[\w+/]{43}|[\w@.-]+ AAAA[\w+/=]+( .*)?)$/,
        'must be "SHA256:..." or a public key, such as "ssh-ed25519 AAAA..."',
      )
      .describe("The host's public key or its fingerprint, instead of `known_hosts`."),
  })
  .partial();

export const schemas = {
  name: "ssh",
  supplies: "borrowed",
  ipv6: true,
  settings,
  machineSettings,
} satisfies DriverSchemas;

export type Settings = z.output<typeof settings>;
export type MachineSettings = z.output<typeof machineSettings>;

/** The secrets that the driver asks for, each under the name of the variable that the CLI reads it from. */
export const SECRETS = {
  agent: "SSH_AUTH_SOCK",
  sudo: "QUORATE_SUDO_PASSWORD",
  passphrase: "QUORATE_SSH_PASSPHRASE",
  password: "QUORATE_SSH_PASSWORD",
} as const;

/** A secret whose name begins with this is a variable of the user's shell that ssh_config uses. */
export const VARIABLE = "variable ";
