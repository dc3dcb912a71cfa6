import { driverName } from "@quorate/sdk/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { driverNameFor } from "./name.ts";

test.each([
  ["/src/quorate-driver-My_Cloud", "my-cloud"],
  ["/src/driver-lxd", "lxd"],
  ["/src/driver", "driver"],
  ["/src/2nd café!", "nd-cafe"],
  ["/src/123", ""],
])("names the driver in %s", (folder, name) => expect(driverNameFor(folder)).toBe(name));

test("gives a valid name or none, whatever the folder is called", () => {
  const folders = fc.oneof(fc.string({ unit: "binary" }), fc.string({ maxLength: 80, size: "max" }));
  fc.assert(
    fc.property(
      folders,
      (folder) => driverNameFor(folder) === "" || driverName.safeParse(driverNameFor(folder)).success,
    ),
    { seed: 4, numRuns: 1000 },
  );
});
