// Adapts what kind's entrypoint does to a cluster of Quorate's. The files are in place before the entrypoint runs.
import { buffer } from "node:stream/consumers";
import type Docker from "dockerode";
import tar from "tar-stream";
import { SHARE_IMAGES } from "./image-cache.ts";
import redirectDns from "./redirect-dns.sh";
import shareImages from "./share-images.sh";

const SCRIPT = "/usr/local/lib/redirect-dns.sh";
/** Not named quorate-*, since resetting a node removes those units. */
const UNIT = "redirect-dns.service";
const UNITS = "/etc/systemd/system";

/** Docker's resolver knows each container by its short id, which is a valid name however long the node's own is. */
const unitFor = (id: string): string => `[Unit]
Description=Redirect DNS to Docker's resolver
ConditionPathExists=/etc/resolv.conf.original
Before=containerd.service

[Service]
Type=oneshot
ExecStart=/bin/bash ${SCRIPT} ${id.slice(0, 12)}
StandardOutput=tty
`;

/**
 * The entrypoint keeps the node's addresses here. If one has changed, as on a second network or one with IPv6, it deletes
 * the API server's key and then fails for want of kind's own files. The address that the cluster uses never changes.
 */
const REMEMBERED_ADDRESSES = ["/kind/old-ipv4", "/kind/old-ipv6"];

export async function adapt(container: Docker.Container): Promise<void> {
  const archive = tar.pack();
  const file = (path: string, content: string): unknown => archive.entry({ name: path.slice(1) }, content);
  const link = (path: string, linkname: string): unknown =>
    archive.entry({ name: path.slice(1), type: "symlink", linkname });

  file(SHARE_IMAGES, shareImages);
  file(SCRIPT, redirectDns);
  file(`${UNITS}/${UNIT}`, unitFor(container.id));
  link(`${UNITS}/multi-user.target.wants/${UNIT}`, `../${UNIT}`);
  for (const path of REMEMBERED_ADDRESSES) link(path, "/dev/null");
  archive.finalize();
  await container.putArchive(await buffer(archive), { path: "/" });
}

/** What the script has said on the node's console, if its check failed. */
export const dnsFaultIn = (printed: string): string | undefined => printed.match(/cannot resolve names: .*:53/)?.[0];
