import { expect, test } from "vitest";
import { bundledFirst, imagesOf } from "./platform.ts";

const WANTED = ["registry.k8s.io/etcd:3.6.5-0", "registry.k8s.io/coredns/coredns:v1.12.1"];

test.each([
  ["the machine has kubeadm's own", [...WANTED, "registry.k8s.io/etcd:3.7.0-0"], {}],
  ["the machine has none, and so will pull", ["sha256:abc"], {}],
  [
    "the machine has others",
    ["registry.k8s.io/etcd:3.5.9-0", "registry.k8s.io/etcd:3.5.16-0", WANTED[1]],
    { etcd: "3.5.16-0" },
  ],
])("pins a tag only where it must, when %s", (_when, present, pinned) => {
  expect(imagesOf(WANTED, present)).toEqual({ etcdImage: `registry.k8s.io/etcd:${pinned.etcd ?? "3.6.5-0"}`, pinned });
});

test("an upgrade takes its bundle's images, and not those that an earlier or a failed one has left", () => {
  const bundled = ["registry.k8s.io/etcd:3.5.16-0", "haproxy:3.2"];
  const present = ["haproxy:3.0", "pause:3.10", "registry.k8s.io/etcd:3.6.18-0", ...bundled];
  expect(bundledFirst(bundled, present)).toEqual([...bundled, "pause:3.10"]);
});
