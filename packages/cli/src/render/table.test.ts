import { expect, test } from "vitest";
import { fittedTable } from "./table.ts";

const ROWS = [
  ["NAME", "PHASE", "DRIVER", "VERSION", "ENDPOINT"],
  ["demo", "Ready", "docker", "-", "https://127.0.0.1:23882"],
];

test("moves the columns that do not fit below their row, and loses none", () => {
  expect(fittedTable(ROWS, 80).split("\n")).toHaveLength(2);
  expect(fittedTable(ROWS, 40).split("\n")).toEqual([
    "NAME   PHASE   DRIVER   VERSION",
    "demo   Ready   docker   -",
    "  endpoint: https://127.0.0.1:23882",
  ]);
});
