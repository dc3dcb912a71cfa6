import { createPrivateKey, X509Certificate } from "node:crypto";
import { describe, expect, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { createPki } from "../pki/authorities.ts";
import { credentialFiles } from "./credentials.ts";

describe.each([undefined, "ECDSA-P384", "RSA-2048"])("with the algorithm %s", async (encryptionAlgorithm) => {
  const built = builtCluster({
    agents: 1,
    api: { sans: ["*.example.com", "2001:db8::1"] },
    kubeadm: { clusterConfiguration: { encryptionAlgorithm } },
  });
  const record = { ...built, authorities: await createPki(built.spec) };
  const [server, agent] = await Promise.all(
    nodesIn(record).map((node) => credentialFiles(record, node, { address: "10.0.0.11" })),
  );
  const file = (name) => server.find(({ path }) => path === `/etc/kubernetes/pki/${name}`).content;

  test.each([
    ["apiserver", "ca"],
    ["apiserver-kubelet-client", "ca"],
    ["apiserver-etcd-client", "etcd/ca"],
    ["etcd/server", "etcd/ca"],
    ["etcd/peer", "etcd/ca"],
    ["front-proxy-client", "front-proxy-ca"],
  ])("%s is signed by %s alone, matches its key, and is backdated", (name, ca) => {
    const leaf = new X509Certificate(file(`${name}.crt`));
    const signers = ["ca", "etcd/ca", "front-proxy-ca"].filter((candidate) => {
      const issuer = new X509Certificate(file(`${candidate}.crt`));
      return leaf.checkIssued(issuer) && leaf.verify(issuer.publicKey);
    });
    expect([signers, leaf.ca, leaf.checkPrivateKey(createPrivateKey(file(`${name}.key`)))]).toEqual([
      [ca],
      false,
      true,
    ]);
    expect(Date.parse(leaf.validFrom)).toBeLessThan(Date.now() - 120_000);
  });

  test("the API's certificate has every name and address", () => {
    const api = new X509Certificate(file("apiserver.crt"));
    for (const host of ["demo-server-1", "localhost", "kubernetes.default.svc.cluster.local", "a.example.com"])
      expect(api.checkHost(host), host).toBeDefined();
    for (const address of ["10.0.0.11", "10.0.0.2", "10.96.0.1", "127.0.0.1", "2001:db8::1"])
      expect(api.checkIP(address), address).toBeDefined();
  });

  test("keys are for root alone, and an agent has only its kubelet's", () => {
    const keys = (files) => files.filter(({ content }) => /PRIVATE KEY|client-key-data/.test(content));
    expect(new Set(keys(server).map(({ mode }) => mode))).toEqual(new Set([0o600]));
    expect(keys(agent).map(({ path }) => path)).toEqual([
      "/var/lib/kubelet/pki/kubelet-client-first.pem",
      "/var/lib/kubelet/pki/kubelet.key",
    ]);
    expect(new X509Certificate(keys(agent)[0].content).subject).toBe("O=system:nodes\nCN=system:node:demo-agent-1");
  });

  test("a kubelet serves with a certificate from the cluster's CA, for its name and address and for nothing else", () => {
    const serving = new X509Certificate(agent.find(({ path }) => path.endsWith("/kubelet.crt")).content);
    const ca = new X509Certificate(agent.find(({ path }) => path.endsWith("/ca.crt")).content);
    expect(serving.verify(ca.publicKey)).toBe(true);
    expect(serving.subjectAltName).toMatch(/^DNS:demo-agent-1, IP Address:[\d.]+$/);
    // TLS's serverAuth alone.
    expect(serving.keyUsage).toEqual(["1.3.6.1.5.5.7.3.1"]);
  });
});

test.each([
  ["/etc/kubernetes/pki/own-kubelet-ca.crt", false],
  ["/etc/kubernetes/pki/ca.crt", true],
])("with kubelets verified against %s, a hand-built one gets a new certificate: %s", async (value, replaced) => {
  const apiServer = { extraArgs: [{ name: "kubelet-certificate-authority", value }] };
  const built = builtCluster({ agents: 1, kubeadm: { clusterConfiguration: { apiServer } } });
  const record = { ...built, authorities: await createPki(built.spec) };
  const files = await credentialFiles(record, { ...nodesIn(record)[1], handBuilt: true }, { address: "10.0.0.12" });
  expect(files.some(({ path }) => path.endsWith("/kubelet.crt"))).toBe(replaced);
});
