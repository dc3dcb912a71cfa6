import { describe, expect, test } from "vitest";
import { faultsOf, specOf } from "./translate.fixture.ts";

describe("flags", () => {
  const flagged = (flags) => specOf(undefined, { name: "demo", ...flags });

  test("count agents from 0, as k3d does", async () => {
    const flags = {
      agents: "2",
      port: ["8080:80@loadbalancer", "127.0.0.1:81:82/tcp@agent:0;server:0", "83:84@agents:*"],
      volume: ["/src:/dst@agent:0", "cache:/cache", "/a\\@b:/c@server:0"],
    };
    expect(await flagged({ ...flags, "api-port": "localhost:6550" })).toEqual({
      name: "demo",
      api: { port: 6550 },
      driver: { mounts: [{ volume: "cache", path: "/cache" }] },
      servers: [{ machine: { mounts: [{ source: "/a@b", path: "/c" }] } }],
      agents: [{ machine: { mounts: [{ source: "/src", path: "/dst" }] } }, {}],
      ports: [
        { port: 8080, target: 80, address: "127.0.0.1" },
        { port: 81, target: 82, address: "127.0.0.1", on: ["agent-1", "server-1"] },
        { port: 83, target: 84, address: "127.0.0.1", on: "agents" },
      ],
    });
  });

  test("add to a file, and to one of two nodes that share an anchor", async () => {
    const spec = await specOf("name: a\ndriver: docker\nports: ['1:2']\nagents: [&n {labels: {a: b}}, *n]", {
      image: "i",
      port: ["3:4"],
      volume: ["/a:/b@agent:1"],
    });
    expect(spec).toMatchObject({ driver: { name: "docker", image: "i" }, ports: [{ port: 1 }, { port: 3 }] });
    expect(spec.agents.map(({ machine }) => machine?.mounts.length)).toEqual([undefined, 1]);
  });

  test("take k3s's image and arguments", async () => {
    const flags = { image: "rancher/k3s:v1.35.1-k3s1", "k3s-arg": ["--tls-san=a.test@server:*"] };
    expect(await flagged(flags)).toEqual({
      name: "demo",
      driver: {},
      kubernetes: { version: "v1.35" },
      api: { sans: ["a.test"] },
    });
  });

  test.each([
    [{ port: ["80"] }, /^--port: needs a port on this machine/],
    [{ port: ["70000:80"] }, /^--port: must be a whole number from 1 to 65535/],
    [{ port: ["1-60000:1-60000"] }, /not a range of 1 to 200/],
    [{ port: ["80:80", "80:81"] }, /^--port: 80 is also/],
    [{ port: ["80:80@worker:0"] }, /not a node filter/],
    [{ port: ["80:80"], driver: "vm" }, /the vm driver publishes no ports/],
    [{ volume: ["/a:/var"] }, /^--volume: is the node's own/],
    [{ port: ["53:53/udp", "53:54/udp"] }, /^--port: 53\/udp is also/],
    [{ memory: "lots" }, /^--memory: must be a size/],
    [{ "k3s-arg": ["--docker@server:*"] }, /^--k3s-arg: "--docker" is for k3s/],
  ])("%j are refused", async (flags, fault) => {
    expect(await faultsOf(undefined, { name: "demo", ...flags })).toEqual([expect.stringMatching(fault)]);
  });
});
