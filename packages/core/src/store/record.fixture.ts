// A record with all that a real one has.
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { createPki } from "../pki/authorities.ts";

const TIME = "2026-01-01T00:00:00.000Z";

export async function savedCluster(spec = {}) {
  const record = builtCluster(spec);
  const { name } = record.spec;
  return {
    ...record,
    id: `id-of-${name}`,
    name,
    createdAt: TIME,
    borrowed: false,
    bare: false,
    authorities: await createPki({ kubeadm: { clusterConfiguration: { encryptionAlgorithm: "ECDSA-P256" } } }),
    operation: { ...record.operation, cluster: name, clusterId: `id-of-${name}`, startedAt: TIME },
  };
}
