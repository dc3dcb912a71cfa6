// The add-ons' images. Each tag is a release in its project's repository, or in Go's index of it. BusyBox's digest is
// from docker-library/repo-info.

const traefik = "docker.io/library/traefik:v3.7.23";

export const ADDON_IMAGES = {
  networkPolicy: { kubeRouter: "docker.io/cloudnativelabs/kube-router:v2.11.1" },
  storage: {
    provisioner: "docker.io/rancher/local-path-provisioner:v0.0.37",
    helper: "docker.io/library/busybox:1.37.0@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0",
  },
  loadBalancer: { controller: "quay.io/metallb/controller:v0.16.2", speaker: "quay.io/metallb/speaker:v0.16.2" },
  ingress: { traefik },
  metrics: { server: "registry.k8s.io/metrics-server/metrics-server:v0.9.0" },
  controlPlaneMetrics: { traefik },
} as const;

export type AddonName = keyof typeof ADDON_IMAGES;

export const ADDON_NAMES = Object.keys(ADDON_IMAGES) as AddonName[];

export const imagesOfAddons = (names: readonly AddonName[]): string[] => [
  ...new Set(names.flatMap((name) => Object.values(ADDON_IMAGES[name]))),
];
