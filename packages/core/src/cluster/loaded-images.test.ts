import { expect, test } from "vitest";
import { latestLoads } from "./loaded-images.ts";

test("an image comes only from the nodes that have not missed its latest load", () => {
  const marks = { stopped: "9=app:dev 5=db:1", first: "10=app:dev 5=db:1", late: "9=app:dev", second: "10=app:dev" };
  expect(latestLoads(Object.entries({ ...marks, empty: "" }))).toEqual([
    { name: "app:dev", loadedAt: 10, holders: ["first", "second"] },
    { name: "db:1", loadedAt: 5, holders: ["stopped", "first"] },
  ]);
});
