// Engines other than a rootful Docker, by what they answer.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { openEngine, readInfo } from "./engine.ts";
import { nodeOptions } from "./node.ts";
import { engineSuitability } from "./preflight.ts";

const DOCKER = { OSType: "linux", CgroupVersion: "2", Driver: "overlay2" };
const ROOTLESS = { SecurityOptions: ["name=rootless"] };
const PODMAN = { ...DOCKER, BuildahVersion: "1.39.3" };

const hostConfigOn = (info) =>
  nodeOptions({
    cluster: { id: "ours", name: "demo" },
    machine: { name: "demo-server-1", slot: 1, needs: { inotifyInstances: 40 } },
    settings: {},
    image: "node",
    subnet: "172.29.0.0/24",
    info,
    volume: "data",
  }).HostConfig;

test("mounts /dev/mapper on XFS, except under rootless Docker", () => {
  const xfs = { DriverStatus: [["Backing Filesystem", "xfs"]] };
  const mounts = (info) => hostConfigOn({ ...info, ...xfs }).Binds.includes("/dev/mapper:/dev/mapper");
  expect([DOCKER, { ...DOCKER, ...ROOTLESS }, { ...PODMAN, ...ROOTLESS }].map(mounts)).toEqual([true, false, true]);
});

test("lets pods on Podman have setuid programs and devices", () => {
  expect(hostConfigOn(PODMAN)).toMatchObject({
    Mounts: [],
    Binds: expect.arrayContaining(["data:/var:suid,exec,dev"]),
  });
  expect(hostConfigOn(DOCKER).Mounts).toMatchObject([{ Type: "volume", Source: "data", Target: "/var" }]);
});

test.each([
  [["cpu", "memory", "pids"], []],
  [["memory", "pids"], ["docker-unsuitable"]],
  [null, ["docker-unsuitable"]],
])("judges a rootless Podman by its own list of controllers, %j", async (cgroupControllers, codes) => {
  const answers = {
    "/info": { ...PODMAN, ...ROOTLESS, MemoryLimit: false, PidsLimit: false, CPUShares: false },
    "/v4.0.0/libpod/info": { host: { cgroupControllers } },
  };
  const server = createServer(({ url }, response) => response.end(JSON.stringify(answers[url])));
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const info = await readInfo(openEngine({ host: `tcp://127.0.0.1:${server.address().port}` }));
  expect([...engineSuitability({ info })].map(({ code }) => code)).toEqual(codes);
});
