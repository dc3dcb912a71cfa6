import { expect, test } from "vitest";
import { builtCluster } from "./cluster.fixture.ts";
import { contentChanges, reloadsFor, withoutDigests } from "./content.ts";
import { needsRollout } from "./rollout.ts";

const POLICY = "/etc/kubernetes/audit/policy.yaml";
const contentOf = (policy, motd = "hello", password = "word") => ({
  manifests: [],
  files: {
    server: [
      { path: POLICY, content: policy },
      { path: "/etc/motd", content: motd },
    ],
    agent: [],
  },
  registries: [{ host: "example.com", password }],
});

test.each([
  { extraArgs: [{ name: "audit-policy-file", value: POLICY }] },
  { extraVolumes: [{ name: "audit", hostPath: "/etc/kubernetes/audit/", mountPath: "/audit" }] },
])("a changed file restarts the servers that read it, and no other file does: %j", (apiServer) => {
  const record = builtCluster({ kubeadm: { clusterConfiguration: { apiServer } } });
  const reloads = (after) => reloadsFor(record.spec, undefined, contentOf("None"), after, false);
  expect(reloads(contentOf("None", "other"))).toBeUndefined();
  expect(reloads(contentOf("Metadata"))).toEqual({ server: 1 });
  expect(needsRollout(record, record.spec, { server: 1 })).toBe(true);
});

test("a plan names edited content by its digest, and a password by a mask", () => {
  expect(contentChanges(contentOf("None"), contentOf("Metadata", "hello", "new"))).toEqual([
    {
      path: `files[${POLICY}].content`,
      from: expect.stringMatching(/^sha256:/),
      to: expect.stringMatching(/^sha256:/),
    },
    { path: "registries[example.com].password", from: "(sensitive)", to: "(sensitive)" },
  ]);
  expect(JSON.stringify(contentChanges(contentOf("a"), contentOf("b")).map(withoutDigests))).not.toContain("sha256");
});
