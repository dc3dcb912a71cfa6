// The driver against real sshd, sudo and shells. No cluster is made.

import { randomBytes, randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import driver from "../../packages/driver-ssh/src/index.ts";
import { capture, connect, installFiles, run as runOn } from "../../packages/sdk/src/index.ts";
import { eventually } from "../support/cluster.ts";
import { HOSTS, listOf, NET, on, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { run, start } from "../support/run.ts";
import { compareWithSsh } from "../support/ssh-comparison.ts";
import { BIN, userForTest } from "../support/user.ts";

const PASSWORD = "s3cret $(id) 'sudo'";
const call = { signal: new AbortController().signal, progress() {} };
setMaxListeners(0, call.signal);

describeWith(HOSTS, "logging in", () => {
  const { user, file } = operatorOf(3);
  const path = (name) => `${user.folder}/${name}`;
  const withConfig = (first) => user.write(randomUUID(), `${first}\nHost *\nInclude ${path("ssh_config")}\n`);

  /** A fleet with connections of its own. */
  function open(hosts, { secrets = {}, machine = {}, ...settings } = {}) {
    const machines = hosts.map((host, slot) => ({ name: host, slot, settings: { host, ...machine } }));
    return driver.open({
      cluster: { id: randomUUID(), name: "test" },
      settings: { configFile: path("ssh_config"), ...settings },
      machines,
      folder: path("driver"),
      secrets: new Map(Object.entries(secrets)),
      patience: 1,
    });
  }
  const whoami = async (host, settings) =>
    (await runOn(open([host], settings), host, { argv: ["sh", "-c", "echo $(id -un)@$(hostname)"] }, call))
      .toString()
      .trim();
  const configure = (host, settings) =>
    on(host, `echo '${settings}' >/etc/ssh/sshd_config.d/test.conf; systemctl reset-failed ssh; systemctl restart ssh`);

  beforeAll(async () => {
    const add = (name, shell) =>
      `useradd -m -s ${shell} -p '*' ${name}; cp -r ~ops/.ssh ~${name}; chown -R ${name} ~${name};`;
    await on(
      "host1",
      `${add("asked", "/bin/bash")} ${add("plain", "/bin/bash")} ${add("fishy", "/usr/bin/fish")}
      printf 'asked ALL=(ALL) ALL\\nfishy ALL=(ALL) NOPASSWD: ALL\\n' >/etc/sudoers.d/more
      sed -i '1i echo Welcome; echo beware >&2' ~ops/.bashrc
      mkdir -p ~fishy/.config/fish; echo 'echo Welcome; echo beware >&2' >~fishy/.config/fish/config.fish; chown -R fishy ~fishy`,
    );
    await run("docker", ["exec", "-i", "host1", "chpasswd"], { input: `asked:${PASSWORD}\nplain:${PASSWORD}\n` });
    await on("host2", "cp -r ~ops/.ssh /root/; chown -R root /root/.ssh; mv /usr/bin/sudo /usr/bin/gone");
  });

  compareWithSsh({ user, file }, `${NET}.11`, (script) => on("host1", script));

  test("gives sudo its password, and never to the command or a process list", async () => {
    const fleet = open(["host1"], { user: "asked", secrets: { QUORATE_SUDO_PASSWORD: PASSWORD } });
    const seen = (
      await runOn(
        fleet,
        "host1",
        { argv: ["sh", "-c", "id -un; cat; cat /proc/*/cmdline /proc/*/environ 2>&1; journalctl"], input: "input\n" },
        call,
      )
    ).toString();
    expect(seen).toMatch(/^root\ninput\n/);
    expect(seen).not.toContain("s3cret");
  });

  test.each([
    ["wants a password", "host1", "asked", undefined, /sudo on host1 wants a password.*\n.*QUORATE_SUDO_PASSWORD/],
    ["gets a wrong one", "host1", "asked", "s3cret but wrong", /sudo on host1 refused the password/],
    ["does not know the user", "host1", "plain", PASSWORD, /Cannot become root on host1: .*sudoers/],
    ["is not installed", "host2", "ops", undefined, /Cannot become root on host2: .*sudo: not found/],
  ])("is refused in preflight when sudo %s", async (_what, host, name, password, message) => {
    const { status, stderr } = await user.try(
      ["apply", "-f", file({ driver: { user: name }, servers: listOf(host) })],
      { env: { QUORATE_SUDO_PASSWORD: password } },
    );
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect([...user.homeFiles().values(), stderr].filter((text) => text.includes("s3cret"))).toEqual([]);
    await on(host, "test ! -e /etc/quorate");
  });

  test("needs no sudo as root", async () => {
    expect(await whoami("host2", { user: "root" })).toBe("root@host2");
  });

  test("pauses an operation that has lost its password with the daemon, until a command brings it", async () => {
    const env = { QUORATE_SUDO_PASSWORD: PASSWORD };
    await user.try(["apply", "-d", "-f", file({ driver: { user: "asked" }, servers: listOf("host1") })], { env });
    await eventually(() => on("host1", "test -d /var/lib/quorate/bundle"));
    process.kill((await user.json("daemon", "status")).pid, "SIGKILL");

    expect(await user.try(["wait", "prod"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/wants a password[\s\S]*is paused/),
    });
    expect((await user.json("list")).clusters).toMatchObject([{ phase: "NeedsCredentials" }]);
    await user.try(["wait", "prod", "--timeout", "2s"], { env });
    expect((await user.json("list")).clusters).toMatchObject([{ phase: "Creating" }]);
    await user.quorate("delete", "prod", "--yes");
    expect(
      [...user.homeFiles().values(), await on("host1", "journalctl")].filter((text) => text.includes("s3cret")),
    ).toEqual([]);
    await on("host1", "test ! -e /etc/quorate -a ! -e /var/lib/quorate");
  });

  test("uses an encrypted key through the agent or a prompt, and otherwise says what to do", async () => {
    await run("ssh-keygen", ["-qt", "ed25519", "-a", "2", "-N", "", "-f", path("locked")]);
    await on(
      "host3",
      `echo '${readFileSync(path("locked.pub"), "utf8").trim()}' >~ops/.ssh/locked; chown ops ~ops/.ssh/locked`,
    );
    await configure("host3", "AuthorizedKeysFile .ssh/locked");
    onTestFinished(() => configure("host3", ""));
    const SSH_AUTH_SOCK = path("agent.sock");
    const agent = start("ssh-agent", ["-D", "-a", SSH_AUTH_SOCK]);
    onTestFinished(() => void agent.child.kill());
    await eventually(() => run("ssh-add", [path("locked")], { env: { ...process.env, SSH_AUTH_SOCK } }), 10_000);
    await run("ssh-keygen", ["-qp", "-a", "2", "-P", "", "-N", "open sesame", "-f", path("locked")]);

    expect(await whoami("host3", { identityFile: path("locked"), secrets: { SSH_AUTH_SOCK } })).toBe("root@host3");
    // IdentitiesOnly keeps the agent's other keys out.
    await expect(whoami("host3", { secrets: { SSH_AUTH_SOCK } })).rejects.toThrow("did not let ops in");

    const args = [
      "apply",
      "--dry-run",
      "-f",
      file({ name: "locked", driver: { identityFile: "locked" }, servers: listOf("host3") }),
    ];
    expect(await user.try(args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/locked is encrypted.*\n.*ssh-add/),
    });
    const answers = [
      ["Passphrase", "wrong"],
      ["is wrong[^]*Passphrase", "open sesame"],
    ];
    const shown = await user.onTerminal(args, answers);
    expect(shown).toMatch(/locked needs \d+ steps/);
    expect(shown).not.toContain("sesame");
  });

  test("reaches the host that ssh does: an alias in an included file, with Port, User and ProxyJump, or a ProxyCommand", async () => {
    await configure("host3", "Port 22\nPort 2222");
    onTestFinished(() => configure("host3", ""));
    mkdirSync(path("conf.d"));
    user.write(
      "conf.d/alias",
      `Host far\n HostName ${NET}.13\n Port 2222\n User ops\n ProxyJump ops@bastion:22,bastion\n HostKeyAlias ${NET}.13\n`,
    );
    const configFile = withConfig(
      `Include ${path("conf.d")}/*\nHost piped\n HostName ${NET}.11\n ProxyCommand ssh -F ${path("ssh_config")} -W %h:%p bastion`,
    );
    for (const alias of ["far", "piped"]) {
      const reached = (await run("ssh", ["-F", configFile, "-o", "BatchMode=yes", alias, "hostname"]))
        .split("\n")
        .at(-1);
      expect(await whoami(alias, { configFile })).toBe(`root@${reached}`);
    }
  });

  test("succeeds with MaxSessions 2, MaxStartups 2 on the bastion, and no port forwarding on the host", async () => {
    await Promise.all([
      configure("host3", "MaxSessions 2\nAllowTcpForwarding no"),
      configure("bastion", "MaxStartups 2"),
    ]);
    onTestFinished(() => Promise.all([configure("host3", ""), configure("bastion", "")]));
    // A ProxyCommand leaves the login to ssh.
    const bySsh = { configFile: withConfig(`Host host3\n ProxyCommand ssh -F ${path("ssh_config")} -W %h:%p bastion`) };
    const fleets = Array.from({ length: 6 }, (_, index) => open(["host3"], index % 3 === 1 ? bySsh : {}));
    const echo = async (fleet, index) =>
      Number(await runOn(fleet, "host3", { argv: ["sh", "-c", `sleep 0.5; echo ${index}`] }, call));
    const all = [...fleets, ...Array(8).fill(fleets[0]), ...Array(4).fill(fleets[1])];
    expect(await Promise.all(all.map(echo))).toEqual(all.map((_, index) => index));

    for (const fleet of fleets.slice(0, 2)) {
      const stream = await connect(fleet, "host3", { host: "127.0.0.1", port: 22 }, call);
      expect(String((await once(stream, "data"))[0])).toMatch(/^SSH-2.0/);
      stream.destroy();
    }
  });

  test.each([
    ["ops", "ssh2", ""],
    ["fishy", "ssh", "Ciphers aes128-gcm@openssh.com"],
  ])(
    "passes any text and bytes as they are, past the greeting of %s's shell, when %s has logged in",
    async (name, _program, setting) => {
      const fleet = open(["host1"], { user: name, configFile: withConfig(setting) });
      const text = fc.string({ unit: fc.constantFrom(..."a '\"\\\n\t$()`;&|*?~!#%=-{}\u0001\u007fé😀", "$(id)") });
      const property = fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 4 }), async (args) => {
        const { stdout, stderr } = await capture(fleet, "host1", { argv: ["printf", "%s\\0", ...args] }, call);
        expect([stdout.toString().split("\0").slice(0, -1), stderr]).toEqual([args, ""]);
        // The schema refuses a path with a newline or a backslash.
        const target = `/tmp/files/x${args[0].replace(/[\n\\]/g, "")}`;
        await runOn(fleet, "host1", await installFiles([{ path: target, content: args.join(), mode: 0o600 }]), call);
        expect((await runOn(fleet, "host1", { argv: ["cat", target] }, call)).toString()).toBe(args.join());
      });
      await fc.assert(property, { seed: 1, numRuns: 30 });

      const input = randomBytes(20_000_000);
      const { exitCode, stdout, stderr } = await capture(
        fleet,
        "host1",
        { argv: ["sh", "-c", "cat; printf said >&2; exit 42"], input },
        call,
      );
      expect([exitCode, stdout.equals(input), stderr]).toEqual([42, true, "said"]);
    },
  );

  test("works on Deno too", async () => {
    const other = userForTest(["deno", "run", "-A", "--node-modules-dir=manual", BIN]);
    // ssh logs in to one of them.
    const driver = { configFile: withConfig("Host host3\n Compression yes") };
    const spec = file({ driver, servers: listOf("host1"), agents: listOf("host3") });
    expect(await other.quorate("apply", "--dry-run", "-f", spec)).toMatch(/prod needs \d+ steps/);
  });

  test("ends a command that is aborted", async () => {
    const stop = new AbortController();
    const running = open(["host1"]).exec("host1", { argv: ["sleep", "4321"] }, { ...call, signal: stop.signal });
    await eventually(() => on("host1", "pgrep -fx 'sleep 4321'"));
    stop.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
    await on("host1", "! pgrep -fx 'sleep 4321'");
  });

  test("takes an unknown host key only with consent, and then knows it as ssh does", async () => {
    const known = readFileSync(path("known_hosts"), "utf8");
    const fresh = () =>
      user.write(
        randomUUID(),
        known.split("\n").find((line) => line.startsWith(`${NET}.2 `)),
      );
    const unknown = (knownHosts = fresh()) => withConfig(`UserKnownHostsFile ${knownHosts}\nHashKnownHosts yes`);
    await expect(whoami("host3", { configFile: unknown() })).rejects.toThrow(/host key of host3 is not known: SHA256:/);
    expect(
      await whoami("host3", { configFile: unknown(), machine: { hostKey: known.match(/\.13 (\S+ \S+)/)[1] } }),
    ).toBe("root@host3");

    const [accepted, prompted] = [unknown(), unknown()];
    expect(await whoami("host3", { configFile: accepted, hostKeys: "accept-new" })).toBe("root@host3");
    await user.onTerminal(
      ["apply", "--dry-run", "-f", file({ name: "asked", driver: { configFile: prompted }, servers: listOf("host3") })],
      [["Trust host3", "y"]],
    );
    for (const configFile of [accepted, prompted]) {
      expect(await run("ssh", ["-F", configFile, "-o", "BatchMode=yes", "host3", "hostname"])).toBe("host3");
      expect(await whoami("host3", { configFile })).toBe("root@host3");
    }
  });

  test("stops at a changed host key, with both fingerprints", async () => {
    const fingerprint = async () => (await on("host3", "ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key")).split(" ")[1];
    const old = await fingerprint();
    await on("host3", "rm /etc/ssh/ssh_host_*; ssh-keygen -A; systemctl reset-failed ssh; systemctl restart ssh");
    const { status, stderr } = await user.try([
      "apply",
      "-f",
      file({ driver: { hostKeys: "accept-new" }, servers: listOf("host1"), agents: listOf("host3") }),
    ]);
    expect(status).toBe(2);
    for (const part of ["has changed", old, await fingerprint()]) expect(stderr).toContain(part);
    await on("host1", "test ! -e /etc/quorate");
  });
});
