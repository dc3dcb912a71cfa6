import { expect, test } from "vitest";
import { KubeClient } from "./client.ts";
import { renewTokenSecrets, rewriteSecrets } from "./secrets.ts";

const { signal } = new AbortController();

function apiWith(items, status = 200) {
  const send = async ({ method }) =>
    method === "GET"
      ? { status: 200, body: JSON.stringify({ metadata: {}, items }) }
      : { status, body: JSON.stringify({ message: "a webhook said no" }) };
  return new KubeClient({ send });
}

const one = [{ metadata: { namespace: "team", name: "password" } }];

test.each([rewriteSecrets, renewTokenSecrets])(
  "a cluster may have no Secret, which the API lists as null",
  async (patch) => {
    expect(await patch(apiWith(null), signal)).toBe(0);
  },
);

test("a Secret that has gone meanwhile is passed over, and one that is refused is named", async () => {
  expect(await rewriteSecrets(apiWith(one, 404), signal)).toBe(1);
  await expect(rewriteSecrets(apiWith(one, 403), signal)).rejects.toThrow(/team\/password.*a webhook said no/);
});
