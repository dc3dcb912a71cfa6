import { expect, test } from "vitest";
import { extraSans } from "../cluster/addresses.ts";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { rolloutTo, withoutFailedChange } from "../cluster/rollout.ts";
import { switchEndpoint } from "./move.ts";

test("once the endpoint is switched, no failure takes the spec back, and the earlier name stays", async () => {
  const built = builtCluster();
  const spec = { ...built.spec, api: { endpoint: "k8s.example.com:6443" } };
  let record = { ...built, spec, roll: rolloutTo(built, spec) };
  expect(withoutFailedChange(record).spec.api).toBeUndefined();
  await switchEndpoint({
    async save(change) {
      record = change(record);
    },
  });
  expect(withoutFailedChange(record)).toMatchObject({ spec, endpoint: { host: "k8s.example.com" }, roll: {} });
  expect(extraSans(record)).toContain(built.endpoint.host);
});
