import { expect, test } from "vitest";
import { plan } from "../plan/plan.ts";
import { builtCluster, grown, healthy, NO_FILES } from "./cluster.fixture.ts";
import { nodesBeingRemoved } from "./membership.ts";
import { withNode } from "./record-access.ts";
import { withdrawn } from "./withdrawal.ts";

const three = builtCluster({ servers: 3 });
const shrinking = grown(three, { servers: 1 });

test("a removal that has not begun is withdrawn, and leaves nothing to do", () => {
  expect(nodesBeingRemoved(shrinking)).toHaveLength(2);
  const record = withdrawn(shrinking);
  expect(record.spec).toEqual(three.spec);
  expect(plan(record, healthy(three), NO_FILES).steps).toEqual([]);
});

test("a server that is partly removed is still to be removed, and only that one", () => {
  const { name, leaving } = shrinking.nodes[2];
  const record = withdrawn(withNode(shrinking, name, { leaving: { ...leaving, committed: true } }));
  expect(nodesBeingRemoved(record)).toEqual([name]);
  expect(record.spec).toMatchObject({ servers: 2, allowEven: true });
});
