// The product's functions that need real sockets, or that cost more than a whole simulation.
import { vi } from "vitest";

vi.mock("../../packages/sdk/src/machine/files.ts", async (original) => ({
  ...(await original()),
  installFiles: async (files, next) => ({ purpose: "Writing files", argv: ["write", files, ...(next?.argv ?? [])] }),
}));

vi.mock("../../packages/core/src/yaml.ts", () => ({ toYaml: (document) => JSON.stringify(document) }));

vi.mock("../../packages/core/src/kubeadm/credentials.ts", async (original) => ({
  ...(await original()),
  credentialFiles: async () => [],
  kubeletKubeconfig: () => ({ path: "/etc/kubernetes/kubelet.conf" }),
}));

// An observation asks these two only once an API server has answered.
vi.mock("../../packages/core/src/machine/endpoint.ts", async (original) => ({
  ...(await original()),
  assertReachable: async () => undefined,
}));

vi.mock("../../packages/core/src/machine/services.ts", async (original) => ({
  ...(await original()),
  assertDnsAnswers: async () => undefined,
}));

// The model's hosts are all fit, so only what the driver finds is left.
vi.mock("../../packages/core/src/host/preflight.ts", async (original) => ({
  ...(await original()),
  checkHosts: async (_session, { found }) => found,
}));
