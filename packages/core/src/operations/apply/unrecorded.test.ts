import { expect, test } from "vitest";
import { builtCluster, newCluster } from "../../cluster/cluster.fixture.ts";
import { nodesIn } from "../../cluster/record-access.ts";
import { metadataFile } from "../../kubeadm/node-metadata.ts";
import { Session, silentCall } from "../../session/session.ts";
import { assertDriverRunsNone, assertHostsRunNone } from "./unrecorded.ts";

const call = silentCall(new AbortController().signal);

/** A session that creates demo, while machines of another id have the node metadata of `cluster`, if given. */
function sessionWith(cluster: string | undefined): Session {
  const earlier = { ...builtCluster({ agents: 1 }), name: cluster };
  const metadata = cluster ? metadataFile(earlier, nodesIn(earlier)[1]).content : "";
  const open = ({ cluster: { id } }) => ({
    find: async () => ["lost"],
    list: async () => (id === "lost" ? [{ name: "cp1", state: "running" }] : []),
    async exec(_machine, { stdout }) {
      stdout.write(metadata);
      return { exitCode: 0 };
    },
  });
  return new Session({ ...newCluster(), stage: "proposed" }, { open }, {});
}

const hostsWith = (claimed: string[]) =>
  Object.entries({ cp1: ["kubelet", "api"], worker: ["kubelet"], spare: [] }).map(([name, runs]) => ({
    node: { name },
    facts: (fact) => ({ runs, claimed })[fact],
  }));

test.each([
  ["demo", ["yes"], "cp1, worker run the cluster demo, of which this daemon has no record", "`quorate adopt -f FILE`."],
  ["forgotten", [], "cp1, worker run the cluster forgotten, of which this daemon has no record", "`name: forgotten`"],
  [undefined, [], "cp1, worker run a cluster that kubeadm has made", "`quorate adopt -f FILE`."],
])("advises to adopt hosts that run the cluster %s", async (cluster, claimed, message, hint) => {
  await expect(assertHostsRunNone(sessionWith(cluster), hostsWith(claimed), call)).rejects.toMatchObject({
    problem: { code: "cluster-exists", refused: true, message, hint: expect.stringContaining(hint) },
  });
});

test("advises to adopt a driver's machines that run a cluster of that name", async () => {
  await expect(assertDriverRunsNone(sessionWith("demo"), call)).rejects.toThrow("cp1 runs the cluster demo");
});

test("says nothing of another cluster's machines, or to a cluster that is restored", async () => {
  await expect(assertDriverRunsNone(sessionWith("other"), call)).resolves.toBeUndefined();
  await expect(assertHostsRunNone(sessionWith("other"), hostsWith(["yes"]), call)).resolves.toBeUndefined();
  const restoring = sessionWith("demo").withRecord({ ...newCluster(), stage: "proposed", authorities: {} });
  await expect(assertHostsRunNone(restoring, hostsWith([]), call)).resolves.toBeUndefined();
});
