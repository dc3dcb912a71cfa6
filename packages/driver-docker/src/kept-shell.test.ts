import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { bash, capture } from "@quorate/sdk/internal";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { KeptShells } from "./kept-shell.ts";

/** Real shells, on this machine. */
function machine() {
  const [shells, started] = [new KeptShells(), []];
  async function exec({ argv, stdin, stdout, stderr }, { signal }, kill) {
    const child = spawn(argv[0], argv.slice(1));
    started.push(child);
    stdin.pipe(child.stdin);
    child.stdout.pipe(stdout);
    child.stderr.pipe(stderr);
    signal.addEventListener("abort", () => spawn(kill()[0], kill().slice(1)));
    const [exitCode] = await once(child, "close");
    return { exitCode };
  }
  onTestFinished(() => started.forEach((child) => void child.kill()));
  const fleet = { exec: (boot, command, call) => shells.run(boot, exec, command, call) };
  const run = (argv, { input, boot = "first", signal = new AbortController().signal } = {}) =>
    capture(fleet, boot, { argv, input }, { signal });
  return { run, started };
}

test("passes any words and bytes through one shell, with each command's own outputs and status", async () => {
  const { run, started } = machine();
  const word = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("", "\n", " $(id) \\", "'\"\n\n"));
  const property = fc.asyncProperty(fc.array(word), fc.uint8Array(), fc.nat(255), async (words, input, status) => {
    const script = 'cat; for word in "${@:2}"; do printf "%s|" "$word" >&2; done; exit $1';
    expect(await run(bash(script, String(status), ...words), { input })).toEqual({
      exitCode: status,
      stdout: Buffer.from(input),
      stderr: words.map((each) => `${each}|`).join(""),
    });
  });
  await fc.assert(property, { seed: 20, numRuns: 50 });
  expect(started).toHaveLength(1);
});

test("a large input may be read or left, and a missing program is a result", async () => {
  const { run } = machine();
  const input = Buffer.alloc(2 ** 20, "x\0");
  expect((await run(["cat"], { input })).stdout.equals(input)).toBe(true);
  expect(await run(["true"], { input })).toEqual({ exitCode: 0, stdout: Buffer.alloc(0), stderr: "" });
  expect(await run(["no-such-program"])).toMatchObject({ exitCode: 127, stderr: expect.stringContaining("no-such") });
});

test("what a command leaves writing does not reach the next one", async () => {
  const { run } = machine();
  expect(String((await run(bash("(sleep 0.2; echo late) &"))).stdout)).toBe("late\n");
  expect(String((await run(["echo", "next"])).stdout)).toBe("next\n");
});

test("commands that overlap, or follow a restart, do not share a shell", async () => {
  const { run, started } = machine();
  await Promise.all([run(["true"]), run(["true"])]);
  await run(["true"], { boot: "second" });
  expect(started).toHaveLength(3);
});

test("aborting ends the command, and spares what an earlier one has started", async () => {
  const { run } = machine();
  const earlier = Number((await run(bash("sleep 30 &>/dev/null & echo $!"))).stdout);
  onTestFinished(() => process.kill(earlier));
  await expect(run(["sleep", "600"], { signal: AbortSignal.timeout(500) })).rejects.toThrow("timeout");
  expect(existsSync(`/proc/${earlier}/cwd`)).toBe(true);
  expect((await run(["true"])).exitCode).toBe(0);
});

test("a shell that dies leaves its command's outcome unknown, and an idle one is replaced", async () => {
  const { run, started } = machine();
  await run(["true"]);
  await expect(run(bash(`kill -KILL ${started[0].pid}`))).rejects.toThrow("cut off");
  await run(["true"]);
  started[1].kill();
  await once(started[1], "close");
  await vi.waitFor(async () => expect((await run(["true"])).exitCode).toBe(0));
  expect(started).toHaveLength(3);
});
