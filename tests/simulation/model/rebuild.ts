// What the scripts of a recovery or a restore do to a machine.
import pruneKept from "../../../packages/core/src/operations/recover/prune-kept.sh";
import receive from "../../../packages/core/src/operations/recover/receive.sh";
import restoreEtcd from "../../../packages/core/src/operations/recover/restore-etcd.sh";
import revision from "../../../packages/core/src/operations/recover/revision.sh";
import setAside from "../../../packages/core/src/operations/recover/set-aside.sh";
import tryTools from "../../../packages/core/src/operations/recover/try-tools.sh";
import unjoin from "../../../packages/core/src/operations/recover/unjoin.sh";

const MARKS_OF_A_JOIN = ["balancer", "certificates", "prepared", "kubelet", "joined", "rolling"];
const NO_DATA = { exitCode: 1, stderr: "no such file or directory" };

const nothing = () => undefined;

export const REBUILD_SCRIPTS = [
  [tryTools, nothing],
  [pruneKept, nothing],
  [
    receive,
    ({ disk, site }) => {
      disk.snapshot = site.record.rebuild?.snapshot;
    },
  ],
  [
    revision,
    ({ disk, site }, [, , , file]) =>
      (file.endsWith("snapshot.db") ? disk.snapshot : disk.member) ? { stdout: `${site.etcd.revision}` } : NO_DATA,
  ],
  [
    unjoin,
    ({ disk }) => {
      disk.manifests.clear();
      for (const mark of MARKS_OF_A_JOIN) delete disk.marks[mark];
    },
  ],
  [
    restoreEtcd,
    (host, [, , , , , , , bumpedTo, snapshotFile]) => {
      const { disk, site } = host;
      if (!(snapshotFile ? disk.snapshot : disk.member)) return NO_DATA;
      site.restore(host, Number(bumpedTo), snapshotFile ? site.snapshotNamed(disk.snapshot) : undefined);
    },
  ],
  [setAside, (host) => host.eraseEtcd()],
];
