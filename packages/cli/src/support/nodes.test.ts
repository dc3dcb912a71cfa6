import { expect, test } from "vitest";
import { stringify } from "yaml";
import { withoutValues } from "./nodes.ts";

test("a node's files lose the values of variables and headers, and nothing else", () => {
  const env = [
    { name: "VAULT_SECRET_ID", value: "hunter2" },
    { name: "KEY", value: "hunter2\nhunter3" },
  ];
  const text = withoutValues(stringify({ staticPodURLHeader: { Cookie: ["hunter2"] }, spec: { env, image: "etcd" } }));
  expect(text).not.toContain("hunter");
  expect(text).toMatch(/VAULT_SECRET_ID.*KEY.*image: etcd/s);
});
