// Gives the same ssh_config to `ssh` and to the driver, against real sshds.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import driver from "../../packages/driver-ssh/src/index.ts";
import { SECRETS, VARIABLE } from "../../packages/driver-ssh/src/settings.ts";
import { connect, run as runOn } from "../../packages/sdk/src/index.ts";
import { eventually } from "./cluster.ts";
import { attempt, run, start } from "./run.ts";
import { CASES, PASSWORD, SSHDS } from "./ssh-cases.ts";

const portOf = (sshd: string): number => 2201 + Object.keys(SSHDS).indexOf(sshd);

const MAKE_FILES = `
  for key in host ca key signed lapsed last stranger{1..7}; do ssh-keygen -qt ed25519 -N '' -f $key; done
  ssh-keygen -qt ecdsa -m PKCS8 -N '' -f pkcs8
  install -m 644 key readable
  certify() { cp $1.pub $2.pub; ssh-keygen -qs ca -I test "\${@:3}" $2.pub; }
  certify host expired-host -h -n $1 -V -2d:-1d
  certify stranger1 elsewhere -n root
  ssh-keygen -qs ca -I test -h -n $1 -z 7 host.pub
  ssh-keygen -qs ca -I test -n root signed.pub
  ssh-keygen -qs ca -I test -n root -V -2d:-1d lapsed.pub
  ssh-keygen -qkf key.krl host.pub
  echo 'serial: 7' | ssh-keygen -qkf serial.krl -s ca.pub -
  cat key.pub last.pub pkcs8.pub >authorized
  echo "* $(<host.pub)" >known.hosts
  echo "* $(<stranger1.pub)" >changed.hosts
  echo "@cert-authority * $(<ca.pub)" >ca.hosts
  echo "@revoked * $(<host.pub)" | cat known.hosts - >revoked.hosts
  echo "@revoked * $(<ca.pub)" | cat ca.hosts - >revoked-ca.hosts
  cp key "$(ssh -GF /dev/null -o 'ControlPath key-%i-%r-%C' -p $2 root@$1 | sed -n 's/^controlpath //p')"
  printf '#!/bin/sh\\ncase $1 in *assword*) printenv QUORATE_SSH_PASSWORD;; *) echo no;; esac\\n' >askpass
  chmod +x askpass
  tar -cz host host-cert.pub expired-host-cert.pub ca.pub authorized | base64 -w0`;

const SSHD = `KexAlgorithms curve25519-sha256\nHostKey @/host\nAuthorizedKeysFile @/authorized\nTrustedUserCAKeys @/ca.pub\nPermitRootLogin yes
  StrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nPerSourcePenalties no\nPidFile none`;

/** `onHost` runs a script as root on the host at that address. */
export function compareWithSsh({ user, file }, address: string, onHost: (script: string) => Promise<string>): void {
  const here = (text: string): string => text.replaceAll("@/", `${user.folder}/`);
  const read = (name: string): string => readFileSync(here(`@/${name}`), "utf8").trim();
  const call = () => ({ signal: new AbortController().signal, progress() {} });

  function configOf({ sshd = "usual", config = "", key = "key" }): string {
    const usual = `HostName ${address}\nUser root\nIdentityFile @/${key}\nUserKnownHostsFile @/known.hosts`;
    const ports = `Host jump\nPort ${portOf("certified")}\nHost *\nPort ${portOf(sshd)}`;
    return user.write(randomUUID(), here(`Host target\n${config}\n${ports}\n${usual}\nUpdateHostKeys no\n`));
  }

  function open(configFile: string, env = {}, machine = {}) {
    const nameOf = (name) => (Object.values<string>(SECRETS).includes(name) ? name : VARIABLE + name);
    return driver.open({
      cluster: { id: randomUUID(), name: "test" },
      settings: { configFile },
      machines: [{ name: "target", slot: 0, settings: { host: "target", ...machine } }],
      folder: here("@/driver"),
      secrets: new Map(Object.entries<string>(env).map(([name, value]) => [nameOf(name), value])),
      patience: 1,
    });
  }
  const outcome = (fleet): Promise<string> =>
    runOn(fleet, "target", { argv: ["echo", "-n", "let in"] }, call()).then(String, (error) => error.message);

  describe("as ssh does", () => {
    let agent: ReturnType<typeof start>;
    afterAll(() => void agent.child.kill());
    beforeAll(async () => {
      const files = await run("bash", ["-ec", MAKE_FILES, "-", address, `${portOf("usual")}`], { cwd: user.folder });
      const sshds = Object.entries(SSHDS).map(
        ([name, settings]) => `echo '${settings}\n${SSHD}' >${name}; /usr/sbin/sshd -f @/${name} -p ${portOf(name)}`,
      );
      await onHost(
        `mkdir -p /opt/sshds /run/sshd; cd /opt/sshds; echo ${files} | base64 -d | tar -xz
        echo ${Buffer.from(`root:${PASSWORD}\n`).toString("base64")} | base64 -d | chpasswd
        ${sshds.join("\n").replaceAll("@/", "/opt/sshds/")}`,
      );
      agent = start("ssh-agent", ["-D", "-a", here("@/agent")]);
      const keys = [1, 2, 3, 4, 5, 6, 7].map((number) => `stranger${number}`);
      const env = { ...process.env, SSH_AUTH_SOCK: here("@/agent") };
      await eventually(() => run("ssh-add", [...keys, "last"], { cwd: user.folder, env }), 10_000);
    });

    test.concurrent.each(Object.entries(CASES))("takes or refuses %s", async (_title, { refused, ...given }) => {
      const env = Object.fromEntries(Object.entries(given.env ?? {}).map(([name, value]) => [name, here(value)]));
      const configFile = configOf(given);
      const asking = { PATH: process.env.PATH, SSH_ASKPASS: here("@/askpass"), SSH_ASKPASS_REQUIRE: "force" };
      const [theirs, ours] = await Promise.all([
        attempt("ssh", ["-F", configFile, "-o", "NumberOfPasswordPrompts=1", "target", "true"], {
          env: { ...asking, ...env },
        }),
        outcome(open(configFile, env)),
      ]);
      expect(theirs.status, theirs.stderr).toBe(refused ? 255 : 0);
      expect(ours).toMatch(refused ?? /^let in$/);
      expect(ours).not.toContain("s3cret");
    });

    test.each(["changed", "revoked"])("but refuses a %s key even with StrictHostKeyChecking no", async (what) => {
      const config = `UserKnownHostsFile @/${what}.hosts\nStrictHostKeyChecking no\nCompression yes`;
      expect(await outcome(open(configOf({ config })))).toContain(what);
    });

    test("adds a new key on a line of its own, where known_hosts lacks its last newline", async () => {
      const other = `other ${read("stranger1.pub")}`;
      const config = `UserKnownHostsFile ${user.write("unended.hosts", other)}\nStrictHostKeyChecking accept-new`;
      expect(await outcome(open(configOf({ config })))).toBe("let in");
      expect(read("unended.hosts").split("\n")).toEqual([other, expect.stringContaining(address)]);
    });

    test("keeps to `machine.hostKey`, unless that key is revoked", async () => {
      const fingerprint = async (name) => (await run("ssh-keygen", ["-lf", here(`@/${name}`)])).split(" ")[1];
      const pinned = (hostKey, config) => outcome(open(configOf({ sshd: "certified", config }), {}, { hostKey }));
      for (const form of [read, fingerprint]) {
        const [right, wrong] = [await form("host.pub"), await form("stranger1.pub")];
        expect(await pinned(right, "UserKnownHostsFile @/changed.hosts\nCompression yes")).toBe("let in");
        expect(await pinned(wrong, "StrictHostKeyChecking no\nCompression yes")).toMatch(/changed.*machine.hostKey/);
        expect(await pinned(right, "RevokedHostKeys @/key.krl")).toMatch(/is revoked/);
      }
    });

    test("forwards ports, and tells a closed one from a lost connection", async () => {
      const fleet = open(configOf({ config: "Compression yes" }));
      const dial = (port) => connect(fleet, "target", { host: "127.0.0.1", port }, call());
      await expect(dial(1)).rejects.toMatchObject({ problem: { code: "connection-refused" } });
      const stream = await dial(portOf("usual"));
      expect(String((await once(stream, "data"))[0])).toMatch(/^SSH-2.0/);
      stream.destroy();
      // The command's parent is the sshd of this connection.
      const cut = runOn(fleet, "target", { argv: ["sh", "-c", "kill -9 $PPID"] }, call());
      await expect(cut).rejects.toMatchObject({ problem: { code: "ssh-unreachable" } });
      expect(await outcome(fleet)).toBe("let in");
    });

    test("asks for a password where no host answers, and not where one has merely lost the key", async () => {
      const machines = ["usual", "password"].map((sshd, slot) => ({
        name: sshd,
        slot,
        settings: { host: "target", port: portOf(sshd), identityFile: here(slot ? "@/stranger1" : "@/key") },
      }));
      const fleetOf = (some) =>
        driver.open({
          cluster: { id: randomUUID(), name: "test" },
          settings: { configFile: configOf({ key: "absent" }) },
          machines: some,
          folder: here("@/driver"),
          secrets: new Map(),
          patience: 1,
        });
      const asks = { problem: { needs: [{ secret: SECRETS.password }] } };
      expect(await fleetOf(machines).list(call())).toMatchObject([{ state: "unclaimed" }, { refuses: true }]);
      await expect(fleetOf(machines).check(call())).rejects.toMatchObject(asks);
      await expect(fleetOf(machines.slice(1)).list(call())).rejects.toMatchObject(asks);
      await expect(fleetOf(machines).release("all", call())).rejects.toMatchObject({ problem: { code: "ssh-login" } });
    });

    const plan = (name: string, configFile: string) => [
      "apply",
      "--dry-run",
      "-f",
      file({ name, driver: { configFile }, servers: [{ machine: { host: "target" } }] }),
    ];

    test("takes the variables of the user's shell, which the daemon lacks: a path at once, and others with consent", async () => {
      const args = plan("variables", configOf({ key: `\${NAME}.pub`, config: "IdentityAgent $AGENT" }));
      const env = { AGENT: here("@/agent"), NAME: "last" };
      expect(await user.try(args, { env })).toMatchObject({ status: 2, stderr: expect.stringMatching(/uses ..NAME/) });
      const { shown } = await user.tryOnTerminal(args, { env, answers: [["this shell's .NAME", "y"]] });
      expect(shown).toMatch(/needs \d+ steps/);
    });

    test("prompts for a password, shows it nowhere, and leaves no ssh behind a daemon that is killed", async () => {
      const configFile = configOf({ sshd: "password", key: "stranger1" });
      const answers = [
        ["SSH password on the hosts", "s3cret but wrong"],
        ["refused the password[^]*SSH password for root@", PASSWORD],
      ];
      const shown = await user.onTerminal(plan("password", configFile), answers);
      expect(shown).toMatch(/needs \d+ steps/);
      const processes = () => run("ps", ["axeww"]);
      const running = await processes();
      expect(running).toContain(configFile);
      expect([shown, running, ...user.homeFiles().values()].filter((text) => text.includes("s3cret"))).toEqual([]);

      process.kill((await user.json("daemon", "status")).pid, "SIGKILL");
      await eventually(async () => expect(await processes()).not.toContain(configFile), 10_000);
    });
  });
}
