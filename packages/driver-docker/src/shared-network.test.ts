import { expect, test, vi } from "vitest";
import { releaseSharedNetwork } from "./shared-network.ts";

const MADE = { "quorate.shared": "" };
const stopped = { State: "exited", NetworkSettings: { Networks: { shop: {} } } };

test.each([
  ["removes one that Quorate made", MADE, [], 1],
  ["keeps the user's own", {}, [], 0],
  ["keeps another cluster's own", { "quorate.cluster-id": "theirs" }, [], 0],
  ["keeps one that a stopped container is on", MADE, [stopped], 0],
])("%s", async (_what, Labels, containers, removals) => {
  const remove = vi.fn(async () => undefined);
  const docker = {
    listNetworks: async () => [
      { Name: "shop-2", Labels: MADE },
      { Name: "shop", Labels },
    ],
    listContainers: async ({ all }) => (all ? containers : []),
    getNetwork: () => ({ remove }),
  };
  await releaseSharedNetwork(docker, "shop");
  expect(remove).toHaveBeenCalledTimes(removals);
});
