// The product's functions that need real sockets, or that cost more than a whole simulation.
import { vi } from "vitest";

vi.mock("node:fs/promises", async (original) => (await import("./disk.ts")).inMemory(await original()));
vi.mock("../../packages/sdk/src/internal/disk.ts", async (original) =>
  (await import("./disk.ts")).inMemory(await original()),
);

vi.mock("../../packages/sdk/src/ports.ts", async (original) => {
  const [real, { mounted }] = [await original(), await import("./disk.ts")];
  return { ...real, freePort: async () => (mounted.site ? 20_000 : real.freePort()) };
});

// Building the schema takes longer than an operation does.
vi.mock("../../packages/sdk/src/spec/schema.ts", async (original) => {
  const [real, built] = [await original(), new Map()];
  const specSchema = (driver) =>
    built.get(driver.settings) ?? built.set(driver.settings, real.specSchema(driver)).get(driver.settings);
  return { ...real, specSchema };
});

vi.mock("../../packages/core/src/observe/expiries.ts", () => ({ expiries: () => [] }));

vi.mock("../../packages/core/src/kubeadm/expired.ts", () => ({ findExpired: async () => [] }));

vi.mock("../../packages/core/src/pki/authorities.ts", async (original) => ({
  ...(await original()),
  renewCAs: async (_spec, present) => present,
}));

vi.mock("../../packages/core/src/pki/rotation.ts", async (original) => ({
  ...(await original()),
  withLastingAdmin: async (_spec, authorities) => authorities,
}));

vi.mock("../../packages/sdk/src/machine/files.ts", async (original) => ({
  ...(await original()),
  installFiles: async (files, next) => ({ purpose: "Writing files", argv: ["write", files, ...(next?.argv ?? [])] }),
}));

vi.mock("../../packages/core/src/yaml.ts", () => ({ toYaml: (document) => JSON.stringify(document) }));

vi.mock("../../packages/core/src/kubeadm/credentials.ts", async (original) => {
  const { securityFiles } = await import("../../packages/core/src/kubeadm/security.ts");
  return {
    ...(await original()),
    credentialFiles: async (record, { role }) => (role === "server" ? securityFiles(record) : []),
    kubeletKubeconfig: () => ({ path: "/etc/kubernetes/kubelet.conf" }),
  };
});

// The model's etcd has no history.
vi.mock("../../packages/core/src/clients/etcd/space.ts", () => ({ compactHistory: async () => undefined }));

// An observation asks these two only once an API server has answered.
vi.mock("../../packages/core/src/clients/dial.ts", async (original) => ({
  ...(await original()),
  assertReachable: async () => undefined,
}));

vi.mock("../../packages/core/src/observe/services.ts", async (original) => ({
  ...(await original()),
  assertDnsAnswers: async () => undefined,
  assertServicesWork: async () => undefined,
}));

vi.mock("../../packages/core/src/observe/addons.ts", () => ({ addonCondition: async () => ({ ok: true }) }));

// The model has no pods and no leases, so a node is back once it is Ready.
vi.mock("../../packages/core/src/kubeadm/wait-ready.ts", async (original) => {
  const { awaitNode, register } = await import("../../packages/core/src/kubeadm/node.ts");
  const awaitRestartedNode = async (session, node, call) => {
    await awaitNode(session, node, ["ready"], call);
    await register(session, node, call);
  };
  return { ...(await original()), awaitRestartedNode };
});

// Nobody edits kubeadm's objects or files by hand.
vi.mock("../../packages/core/src/kubeadm/objects.ts", () => ({ findAltered: async () => [] }));

vi.mock("../../packages/core/src/kubeadm/hand-edits.ts", async (original) => ({
  ...(await original()),
  editedFiles: async () => [],
  editsLost: async () => undefined,
  assertPlanKeepsEdits: async () => undefined,
  userKubeletFlags: async () => [],
}));

// The model's hosts are all fit, so only what the driver finds is left.
vi.mock("../../packages/core/src/node/preflight.ts", async (original) => ({
  ...(await original()),
  checkHosts: async (_session, { found }) => found,
}));
