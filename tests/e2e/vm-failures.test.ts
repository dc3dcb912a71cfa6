// Real QEMU, with images that never get as far as Linux.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { probeAccelerator } from "../../packages/driver-vm/src/accelerator-probe.ts";
import driver from "../../packages/driver-vm/src/index.ts";
import { eventually } from "../support/cluster.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { BIN, userForTest } from "../support/user.ts";

const NOBODY = 65534;
/** It keeps only the right to read, since the checkout and Node may lie in root's home. */
const AS_NOBODY = [
  ...["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups", "--securebits=+no_setuid_fixup"],
  ...["--inh-caps", "--ambient-caps"].map((set) => `${set}=-all,+dac_read_search`),
];
const BLANK = Buffer.alloc(2 ** 20);
const call = { signal: new AbortController().signal, progress() {} };

/** A disk whose boot sector jumps to itself for ever. */
function hangingImage() {
  const image = Buffer.from(BLANK);
  image.set([0xeb, 0xfe], 0);
  image.set([0x55, 0xaa], 510);
  return image;
}

function open(user, settings, { id = randomUUID(), patience = 1 } = {}) {
  const fleet = driver.open({
    cluster: { id, name: "test" },
    settings: { accel: "tcg", ...settings },
    machines: [{ name: "guest", slot: 1, settings: {}, needs: { memoryBytes: 0 } }],
    reservedRanges: [],
    patience,
    folder: user.home,
  });
  onTestFinished(() => fleet.release("all", call));
  return fleet;
}

async function serve(body) {
  const served = { requests: 0 };
  const server = createServer((_request, response) => {
    served.requests++;
    response.end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(served, { url: `http://127.0.0.1:${server.address().port}/cloud.img` });
}

describeWith(["nats-server", "the lab's guest image"], "a guest that does not boot", () => {
  test("is reported with the end of its console, to a user who is not root", async () => {
    const user = userForTest([...AS_NOBODY, process.execPath, BIN]);
    chownSync(user.folder, NOBODY, NOBODY);
    user.write("-a blank, file=x.img", BLANK);
    const file = user.write("vm.yaml", { name: "blank", driver: { name: "vm", image: "-a blank, file=x.img" } });

    const { status, stderr } = await user.try(["apply", "-f", file]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("its firmware found nothing to boot")]);
    expect(stderr).toMatch(/The end of its console:\n.*\| SeaBIOS.*\| No bootable device.*\[boot-failed\]/s);
    const [, log] = stderr.match(/All of the console is in (.*)\./);
    expect(statSync(log).uid).toBe(NOBODY);
    // It is not left to spin.
    expect(existsSync(join(log, "../qemu.pid"))).toBe(false);

    await user.quorate("delete", "blank", "--yes");
    expect(readdirSync(join(user.home, "drivers", "vm"))).toEqual([]);
  });

  test("is given up at a deadline that scales with patience, if it only hangs", async () => {
    const user = userForTest();
    const [id, settings] = [randomUUID(), { image: user.write("hangs.img", hangingImage()) }];
    const stop = new AbortController();
    const booting = open(user, settings, { id }).ensure("guest", { ...call, signal: stop.signal });
    const log = join(user.home, id, "guests", "guest", "console.log");
    await eventually(() => expect(readFileSync(log, "utf8")).toContain("Booting from Hard Disk"));
    stop.abort(new Error("cancelled"));
    await expect(booting).rejects.toThrow("cancelled");

    await expect(open(user, settings, { id, patience: 1 / 180 }).ensure("guest", call)).rejects.toMatchObject({
      problem: {
        message: expect.stringMatching(/guest to boot timed out after 1 s.*\| Booting from Hard Disk/s),
        hint: expect.stringContaining("raise `patience`"),
      },
    });
  });
});

describeWith(["the lab's guest image"], "preflight for guests", () => {
  test.each(["sha256", "sha512"])("downloads an image once, by its %s, and a guest gets it", async (algorithm) => {
    const [user, served] = [userForTest(), await serve(BLANK)];
    const imageSum = `${algorithm}:${createHash(algorithm).update(BLANK).digest("hex").toUpperCase()}`;
    const settings = { imageUrl: served.url, imageSum };
    expect(await open(user, settings).check(call)).toEqual([]);
    await expect(open(user, settings).ensure("guest", call)).rejects.toThrow("No bootable device");
    expect(served.requests).toBe(1);
  });

  test("refuses a download with another sum, and keeps none of it", async () => {
    const [user, { url }] = [userForTest(), await serve(hangingImage())];
    const imageSum = createHash("sha256").update(BLANK).digest("hex");
    const fleet = open(user, { imageUrl: url, imageSum });
    expect(await fleet.check(call)).toMatchObject([
      { code: "bad-checksum", message: expect.stringContaining(imageSum) },
    ]);
    await expect(fleet.ensure("guest", call)).rejects.toMatchObject({ problem: { code: "bad-checksum" } });
    expect([readdirSync(join(user.home, "images")), await fleet.list(call)]).toEqual([[], []]);
  });

  test.each([
    ["is absent", undefined, /Cannot read the image .*: No such file/],
    ["has another format", ["-f", "vmdk"], /has the format vmdk/],
    ["has a backing file", ["-f", "qcow2", "-F", "raw", "-b", "BLANK"], /depends on another, .*blank/],
    ["keeps its data in another file", ["-f", "qcow2", "-o", "data_file=BLANK"], /depends on another, .*blank/],
  ])("refuses an image that %s", async (_what, options, message) => {
    const user = userForTest();
    const [image, blank] = [join(user.folder, "image"), user.write("blank", BLANK)];
    if (options) await run("qemu-img", ["create", ...options.map((word) => word.replace("BLANK", blank)), image, "1M"]);
    expect(await open(user, { image }).check(call)).toMatchObject([
      { code: "bad-image", message: expect.stringMatching(message) },
    ]);
  });

  test("has a trial guest that ends by itself, wherever guests can run", async () => {
    expect(await probeAccelerator("tcg", 120_000)).toBeUndefined();
  });

  test("names every fault of the settings at once", async () => {
    const settings = { image: process.env.LAB_GUEST_IMAGE, accel: "hvf", memory: "128MiB", disk: "512MiB" };
    expect(await open(userForTest(), settings).check(call)).toMatchObject([
      { code: "no-accelerator", message: expect.stringMatching(/^HVF does not work on this machine: .*hvf/) },
      { code: "low-memory", message: "guest would have 128 MiB of memory, and needs 256 MiB" },
      { code: "low-disk", message: "guest's disk would have 512 MiB, and the image alone has 1024 MiB" },
    ]);
  });
});
