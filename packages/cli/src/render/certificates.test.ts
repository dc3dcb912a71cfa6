import { expect, test } from "vitest";
import { kubeconfigNotes } from "./certificates.ts";

const expiring = (name, days) => ({ name, expiresAt: new Date(Date.now() + days * 86_400_000).toISOString() });

test("notes a kubeconfig that expires soon, and before the cluster does", () => {
  const merged = [expiring("/soon", 29), expiring("/later", 31)];
  const notesWith = (days) => kubeconfigNotes({ name: "demo", certificates: [expiring("etcd", days)] }, merged);
  expect(notesWith(365)).toEqual([expect.stringMatching(/in \/soon .*quorate kubeconfig demo --merge/)]);
  expect(notesWith(28)).toEqual([]);
});
