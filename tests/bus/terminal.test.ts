// What a person meets in a shell: the Tab key, typing errors, colour and a narrow window.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { faultyDriver, writePackage } from "../support/drivers.ts";
import { describeWith } from "../support/needs.ts";
import { lines, run } from "../support/run.ts";
import { BIN, userForSuite, userForTest } from "../support/user.ts";

/** What bash offers at the end of a line, by the function that the script has registered. */
async function tabAfter(user, line) {
  if (!existsSync(join(user.folder, "quorate"))) symlinkSync(BIN, join(user.folder, "quorate"));
  const script = `eval "$(quorate completion bash)"
    COMP_WORDS=(quorate "$@") COMP_CWORD=$#
    [[ $(complete -p quorate) =~ -F\\ ([^ ]+) ]] && "\${BASH_REMATCH[1]}" && printf '%s\\n' "\${COMPREPLY[@]}"`;
  const env = { ...user.env, PATH: `${user.folder}:${process.env.PATH}` };
  return lines(await run("bash", ["-c", script, "bash", ...line.split(" ")], { env }));
}

describe("without a daemon", () => {
  test.each([
    ["sna", ["snapshot"]],
    ["daemon user ", ["add", "list", "remove"]],
    ["create demo --se", ["--servers"]],
    ["create --k3", ["--k3s-arg"]],
    ["completion ", ["bash", "zsh", "fish"]],
    ["create -f ", []],
    ["exec demo server-1 -- --", []],
    ["status ", []],
    ["nonsense ", []],
  ])("Tab after %j offers %j, and starts nothing", async (line, words) => {
    const user = userForTest();
    expect(await tabAfter(user, line)).toEqual(words);
    expect(existsSync(user.home)).toBe(false);
  });

  test.each([
    ["craete demo", "Did you mean `quorate create`?"],
    ["stauts demo", "Did you mean `quorate status`?"],
    ["snapshot sve demo", "Did you mean `quorate snapshot save`?"],
    ["load docker-image app:dev", "Did you mean `quorate image load NAME IMAGE`?"],
    ["create demo --sevrers 3", "Did you mean --servers?"],
    ["cluster create demo --registry-create mine", "Use --local-registry PORT."],
  ])("%j is answered with %j", async (line, advice) => {
    expect(await userForTest().try(line.split(" "))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(advice),
    });
  });
});

describeWith(["nats-server"], "with a cluster whose create fails", () => {
  const user = userForSuite();
  const file = user.write("cluster.yaml", { name: "lent", driver: { name: "rack", fault: "refuse" }, agents: 2 });

  beforeAll(async () => {
    writePackage(user, "node_modules/quorate-driver-rack", faultyDriver("rack"));
    await user.quorate("driver", "add", "quorate-driver-rack");
    expect((await user.try(["create", "-f", file])).stderr).toContain("The rack is full");
  });

  test("Tab offers its name and its nodes, but not for a new cluster", async () => {
    expect(await tabAfter(user, "status --json l")).toEqual(["lent"]);
    expect(await tabAfter(user, "logs lent lent-a")).toEqual(["lent-agent-1", "lent-agent-2"]);
    expect(await tabAfter(user, "image load lent --node lent-s")).toEqual(["lent-server-1"]);
    expect(await tabAfter(user, "create l")).toEqual([]);
  });

  test.each(["status", "spec", "events", "timeline", "ports", "cancel", "doctor"])(
    "`%s` with no name means that cluster",
    async (command) => {
      const { stdout } = await user.try([command, "--json"]);
      expect(stdout).toContain(command === "ports" ? '"ports": []' : '"lent"');
    },
  );

  test.each([
    // The rack has no `exec`, so its error shows that the node was found.
    ["exec agent-2 -- true", /rack driver failed in exec/],
    ["logs agent-1 containerd", /rack driver failed in exec/],
    ["exec -- true", /Name a node.*quorate exec lent server-1/s],
    ["logs lend agent-1", /no cluster named "?lend/],
    ["image load", /Name an image.*quorate image load lent/s],
    ["image load lent", /Name an image/],
    ["snapshot download absent copy.tar", /lent has no snapshot absent/],
    ["delete --yes", /Name a cluster/],
    ["forget --yes", /`quorate forget` needs NAME/],
    ["recover --yes", /`quorate recover` needs NAME/],
    ["snapshot restore --yes", /`quorate snapshot restore` needs NAME and SNAPSHOT/],
  ])("%j is answered with %s", async (line, message) => {
    expect((await user.try(line.split(" "))).stderr).toMatch(message);
  });

  test.each(["events --since 400d", "events --since 1h30m", "wait --timeout 1d", "wait --timeout 90"])(
    "%j is a duration",
    async (line) => {
      const { stdout, stderr } = await user.try(line.split(" "));
      expect(stdout + stderr).toContain("The rack is full");
    },
  );

  test.each(["--help", "apply lent"])("NO_COLOR takes the colour out of %j", async (line) => {
    const styled = async (NO_COLOR) => {
      const { shown } = await user.tryOnTerminal(line.split(" "), {
        env: { NO_COLOR, FORCE_COLOR: undefined, CI: undefined },
      });
      return shown.split("\u001b").some((part) => /^\[[\d;]*m/.test(part));
    };
    expect([await styled(undefined), await styled("1")]).toEqual([true, false]);
  });

  test("a table fits a narrow terminal, and loses no column", async () => {
    const shownIn = async (columns) => {
      const { shown } = await user.tryOnTerminal(["list"], { columns });
      // The age moves on between the two listings.
      return stripVTControlCharacters(shown).replace(/\d+ \w+ ago/, "0 s ago");
    };
    const widthOf = (text) => Math.max(...text.split("\r\n").map((line) => line.length));
    const [wide, narrow] = [await shownIn(200), await shownIn(30)];
    expect(widthOf(wide)).toBeGreaterThan(30);
    expect(widthOf(narrow)).toBeLessThanOrEqual(30);
    for (const cell of wide.split("\r\n")[1].split(/ {2,}/)) if (cell !== "-") expect(narrow).toContain(cell);
  });

  test("a command asks for a name once there are two clusters, and says so when there is none", async () => {
    await user.try(["create", "spare", "-f", file]);
    for (const line of ["status", "exec server-1 -- true"])
      expect(await user.try(line.split(" "))).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("There are 2 clusters: lent, spare"),
      });
    for (const name of ["lent", "spare"]) await user.quorate("delete", name, "--yes");
    expect(await user.try(["status"])).toMatchObject({ status: 2, stderr: expect.stringContaining("no clusters") });
  });
});
