import { expect, test } from "vitest";
import { withEdits } from "./manifest-edits.ts";

const manifest = (flags, { image = "image:1", ...mounts } = {}) =>
  JSON.stringify({
    spec: {
      containers: [
        {
          image,
          command: ["program", ...flags],
          volumeMounts: Object.keys(mounts).map((name) => ({ name, mountPath: `/${name}` })),
        },
      ],
      volumes: Object.entries(mounts).map(([name, path]) => ({ name, hostPath: { path } })),
    },
  });

test("flags and mounts that were added or changed by hand are kept, and kubeadm's own are not", () => {
  const own = { extraArgs: Object.entries({ ttl: "1h", v: "2" }).map(([name, value]) => ({ name, value })) };
  const written = manifest(["--usual=1", "--ttl=1h", "--v=2"], { pki: "/pki" });
  const present = manifest(["--usual=1", "--ttl=1h", "--v=4", "--key=a=b", "--on"], { pki: "/pki", keys: "/srv/keys" });
  const { extraArgs, extraVolumes } = withEdits("kube-apiserver.yaml", present, written, own);
  expect(extraArgs.map(({ name, value }) => `${name} ${value}`)).toEqual(["ttl 1h", "v 4", "key a=b", "on true"]);
  expect(extraVolumes).toEqual([{ name: "keys", hostPath: "/srv/keys", mountPath: "/keys" }]);
});

test("a joined member's flags are not edits, and an etcd that was pointed at restored data or another image is refused", () => {
  const written = manifest(["--initial-cluster=a"], { data: "/var/lib/etcd" });
  const edits = (flags, more) => withEdits("etcd.yaml", manifest(flags, { data: "/var/lib/etcd", ...more }), written);
  expect(edits(["--initial-cluster=a,b", "--initial-cluster-state=existing"]).extraArgs).toEqual([]);
  expect(() => edits([], { data: "/var/lib/etcd-restored" })).toThrow("mounts /var/lib/etcd-restored");
  expect(() => edits([], { image: "image:2" })).toThrow("has the image image:2");
});
