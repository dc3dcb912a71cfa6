// Runs etcd and its tools outside Kubernetes.
import { archiveOf, type Call, CTR, type Invocation } from "@quorate/sdk/internal";
import { required } from "../cluster/record-access.ts";
import { ctrRegistryFiles } from "../session/registry-files.ts";
import type { Session } from "../session/session.ts";
import { etcdDataFolder, script, seconds } from "../session/shell.ts";
import offlineScript from "./offline-etcd.sh";

/** The kubelet takes a name without a registry to be Docker Hub's. `ctr` does not. */
const qualified = (image: string): string =>
  /^([^/]*[.:][^/]*|localhost)\//.test(image) ? image : `docker.io/${image}`;

/** The command brings the cluster's registries along, since a restore runs it on a machine that does not have them yet. */
export async function offlineEtcd(
  session: Session,
  call: Call,
  purpose: string,
  source: string,
  ...args: string[]
): Promise<Invocation> {
  const { record } = session;
  const image = qualified(required(record, "platform").etcdImage);
  const first = [image, etcdDataFolder(record.spec), `${seconds(session, 0.5)}s`];
  const files = record.spec.registries ? ctrRegistryFiles((await session.sources(call)).registries) : [];
  const input = files.length > 0 ? (await archiveOf(files)).toString("base64") : undefined;
  return { ...script(purpose, CTR + offlineScript + source, ...first, ...args), input };
}
