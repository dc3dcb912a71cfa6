import { ADDON_IMAGES, ADDON_NAMES } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import { KubeError } from "../clients/kube/client.ts";
import { defaultAddons, OUTLINES, withAddons } from "../cluster/addons.ts";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { assertAddonsFit, unenforcedPolicies } from "./checks.ts";
import { chosen, holdsImage } from "./images.ts";
import { objectsOf, withFoundAddons } from "./install.ts";
import { pickedIn } from "./pool.ts";

const ALL = Object.fromEntries(ADDON_NAMES.map((name) => [name, true]));
const { signal } = new AbortController();

const render = (name, record = builtCluster({ servers: 3, addons: ALL }), classes = []) =>
  objectsOf(name, {
    record,
    namespace: OUTLINES[name].namespace,
    images: ADDON_IMAGES[name],
    down: 0,
    otherClasses: async () => classes,
    warn: () => undefined,
    addressOf: () => "10.0.0.11",
    pool: async () => ["10.0.0.200/30"],
    secret: (_name, make) => make(),
  });

const kubeWith = (objects) => ({
  async get(path) {
    const found = objects[path.split("?")[0]];
    if (!found) throw new KubeError(404, "not found");
    return found;
  },
});

test.each(ADDON_NAMES)("%s has no privileged container, and no right by a wildcard", async (name) => {
  const objects = await render(name);
  const containers = objects.flatMap(({ spec }) => spec?.template?.spec.containers ?? []);
  expect(containers).toHaveLength(OUTLINES[name].workloads.length);
  for (const { securityContext } of containers)
    expect(securityContext).toMatchObject({ allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } });
  expect(JSON.stringify(objects.flatMap(({ rules }) => rules ?? []))).not.toContain("*");
});

test.each(ADDON_NAMES)("%s makes the workloads that its health is read from", async (name) => {
  const workloads = (await render(name)).filter(({ spec }) => spec?.template);
  expect(workloads.map(({ kind, metadata }) => `${kind.toLowerCase()}s/${metadata.name}`)).toEqual(
    OUTLINES[name].workloads,
  );
});

test("the user's own default StorageClass stays the default, and one of the same name stays as it is", async () => {
  const IS_DEFAULT = "storageclass.kubernetes.io/is-default-class";
  const defaultsBeside = async (name, isDefault) =>
    (await render("storage", undefined, [{ metadata: { name, annotations: { [IS_DEFAULT]: isDefault } } }]))
      .filter(({ kind }) => kind === "StorageClass")
      .map(({ metadata }) => metadata.annotations[IS_DEFAULT]);
  expect(await defaultsBeside("nfs", "false")).toEqual(["true"]);
  expect(await defaultsBeside("nfs", "true")).toEqual(["false"]);
  expect(await defaultsBeside("standard", "true")).toEqual([]);
});

test("kube-router guards the families that the cluster has", async () => {
  const record = builtCluster({ network: { ipFamily: "dual" }, addons: ALL });
  const { args } = (await render("networkPolicy", record)).at(-1).spec.template.spec.containers[0];
  expect(args).toEqual(expect.arrayContaining(["--enable-ipv4=true", "--enable-ipv6=true"]));
});

test("a new cluster has two add-ons, a firewall only with Quorate's pod network, and none that its file turns off", () => {
  const defaultsOf = (spec) => withAddons(builtCluster(spec).spec, defaultAddons(builtCluster(spec).spec)).addons;
  expect(defaultsOf({})).toEqual({ networkPolicy: true, storage: true });
  expect(defaultsOf({ network: { cni: "none" } })).toEqual({ storage: true });
  expect(defaultsOf({ addons: { storage: false, metrics: true } })).toEqual({
    networkPolicy: true,
    storage: false,
    metrics: true,
  });
});

test("an image is the newest release that came with the machine, and otherwise Quorate's, with its digest", () => {
  const own = "docker.io/library/busybox:1.37.0@sha256:ab";
  const tagged = (...tags) => tags.map((tag) => `docker.io/library/busybox:${tag}`);
  expect(chosen(own, [...tagged("stable"), "docker.io/library/busybox-two:2.0.0"])).toBe(own);
  expect(chosen(own, tagged("1.37.0"))).toBe(own);
  expect(chosen(own, tagged("1.9.0", "1.38.0", "1.37.0"))).toBe(tagged("1.38.0")[0]);
});

test("MetalLB's controller is not taken for Kubernetes' controller manager in a bundle", () => {
  const bundleOf = (name) => ({ files: [{ path: `images/${name}.tar` }] });
  const { controller } = ADDON_IMAGES.loadBalancer;
  expect(holdsImage(bundleOf("registry.k8s.io_kube-controller-manager_v1.36.8"), controller)).toBe(false);
  expect(holdsImage(bundleOf("quay.io_metallb_controller_v0.1.0"), controller)).toBe(true);
});

test.each([
  ["172.29.0.11/24", "172.29.0.208-172.29.0.239"],
  ["10.1.0.11/26", "10.1.0.40-10.1.0.47"],
  ["10.1.0.11/16", "10.1.254.240-10.1.255.239"],
  ["fd00::b/64", "fd00::ffff:ffff:ffff:fef0-fd00::ffff:ffff:ffff:ffef"],
])("in %s, Services get %s", (subnet, pool) => expect(pickedIn(subnet)).toBe(pool));

test("an adopted cluster has the add-ons that run, and none that only its file names", async () => {
  const made = builtCluster({ addons: { storage: { className: "local-path" } } });
  const [namespace] = await render("storage", made);
  const kube = kubeWith({ "/api/v1/namespaces/quorate-storage": namespace });
  const { spec, addons } = await withFoundAddons(builtCluster({ addons: { ingress: true } }), kube, signal);
  expect([spec.addons, Object.keys(addons)]).toEqual([made.spec.addons, ["storage"]]);
});

test("an add-on is refused where another installation has its class or its ports, and metrics where kubelets are not verified", async () => {
  const fits = (addons, objects = {}) =>
    assertAddonsFit(
      { record: builtCluster({ addons }), anyKube: async () => kubeWith(objects) },
      { kubeNodes: new Map() },
      { signal },
    );
  const path = "/apis/storage.k8s.io/v1/storageclasses/standard";
  await expect(fits({ storage: true }, { [path]: { metadata: {} } })).rejects.toThrow("storageclasses/standard");
  await expect(fits({ storage: { className: "other" } }, { [path]: { metadata: {} } })).resolves.toBeUndefined();
  const containers = [{ ports: [{ hostPort: 443, protocol: "TCP" }] }];
  const items = [{ metadata: { namespace: "web", name: "nginx" }, spec: { containers } }];
  await expect(fits({ ingress: true }, { "/api/v1/pods": { items } })).rejects.toThrow("443, which the pod web/nginx");
  await expect(fits({ metrics: true })).rejects.toThrow("self-signed");
});

test("the control plane's metrics are refused where a component has the server's address already", async () => {
  const scheduler = { extraArgs: [{ name: "bind-address", value: "0.0.0.0" }] };
  const record = builtCluster({
    addons: { controlPlaneMetrics: true },
    kubeadm: { clusterConfiguration: { scheduler } },
  });
  await expect(assertAddonsFit({ record }, {}, { signal })).rejects.toThrow("`bind-address`");
});

test("policies are named as unenforced, unless the cluster's own pod network enforces them", async () => {
  const notesBeside = (image) => {
    const kube = kubeWith({
      "/apis/networking.k8s.io/v1/networkpolicies": { items: [{ metadata: { namespace: "shop", name: "deny" } }] },
      "/apis/apps/v1/daemonsets": { items: [{ spec: { template: { spec: { containers: [{ image }] } } } }] },
    });
    return unenforcedPolicies({ record: builtCluster(), kube: () => kube }, "server")[0](signal);
  };
  expect(await notesBeside("ghcr.io/flannel-io/flannel:v1")).toMatchObject([
    { what: expect.stringContaining("shop/deny") },
  ]);
  expect(await notesBeside("quay.io/cilium/cilium:v1")).toEqual([]);
});
