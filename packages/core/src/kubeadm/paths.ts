export const KUBERNETES = "/etc/kubernetes";
export const PKI = `${KUBERNETES}/pki`;
/** The controller manager refuses to sign with a file that holds two CAs, as `ca.crt` does during a rotation. */
export const SIGNING_CA = `${PKI}/ca-signing.crt`;
export const CONFIG = "/etc/quorate/kubeadm.yaml";
export const PATCHES = "/etc/quorate/patches";
export const SECURITY = "/etc/quorate/security";
export const SECURITY_FILES = {
  encryption: `${SECURITY}/encryption.json`,
  auditPolicy: `${SECURITY}/audit-policy.yaml`,
  oidcCa: `${SECURITY}/oidc-ca.crt`,
} as const;
/** `current` is a symbolic link, which the kubelet points at each certificate that it rotates to. */
export const KUBELET_CERTIFICATE = {
  first: "/var/lib/kubelet/pki/kubelet-client-first.pem",
  current: "/var/lib/kubelet/pki/kubelet-client-current.pem",
} as const;
export const CRI_SOCKET = "unix:///run/containerd/containerd.sock";
export const EXTERNAL_ETCD = {
  caFile: `${PKI}/etcd/ca.crt`,
  certFile: `${PKI}/apiserver-etcd-client.crt`,
  keyFile: `${PKI}/apiserver-etcd-client.key`,
};
export const KUBELET_SERVING = "/var/lib/kubelet/pki/kubelet";

/** The phases of `kubeadm init` that write a server's manifests. */
export const manifestPhases = (stacked: boolean): string[] => [...(stacked ? ["etcd local"] : []), "control-plane all"];

export const manifestPath = (component: string): string => `${KUBERNETES}/manifests/${component}.yaml`;
