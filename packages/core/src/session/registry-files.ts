// Mirrors, CAs and credentials for the nodes' pulls: a hosts.toml for each registry, and the kubelet's config.json.
import { ANY_REGISTRY, type MachineFile, type Registry } from "@quorate/sdk/internal";
import { stringify } from "smol-toml";

export const REGISTRY_FOLDER = "/etc/quorate/registries";

/** A registry of the spec, with the contents of its `caFile` and `passwordFile`. */
export type ReadRegistry = Registry & { readonly ca?: string; readonly password?: string };

const canonical = (host: string): string => host.replace(/^(registry-1|index)\.docker\.io$/, "docker.io");

const isAt = (url: string, host: string): boolean => {
  const { hostname, port, protocol } = new URL(url);
  const usual = protocol === "https:" ? "443" : "80";
  return [`${hostname}:${port || usual}`, ...(port ? [] : [canonical(hostname)])].includes(host);
};

/**
 * The kubelet does not say which host a password is for, so containerd sends it to any mirror that asks. With mirrors
 * on other hosts, the password is therefore hidden from the kubelet, and set as a per-host header in hosts.toml.
 */
const hasOtherMirrors = ({ host, mirrors = [] }: Registry): boolean => mirrors.some((url) => !isAt(url, host));

const loginAt = (url: string, registries: readonly ReadRegistry[]): ReadRegistry | undefined =>
  registries.find(({ host, username }) => username && isAt(url, host));

/** Whether any password is in a hosts.toml. */
export const hasLoginHeaders = (registries: readonly ReadRegistry[]): boolean =>
  registries.some(
    (each) => hasOtherMirrors(each) && (each.username || each.mirrors?.some((url) => loginAt(url, registries))),
  );

function hostFiles(
  registry: ReadRegistry,
  all: readonly ReadRegistry[],
  root: string,
  hasLogins: boolean,
): MachineFile[] {
  const { host, mirrors = [], ca, insecure } = registry;
  const folder = `${root}/${host === ANY_REGISTRY ? "_default" : host}`;
  const trust = { ...(ca && { ca: `${folder}/ca.crt` }), ...(insecure && { skip_verify: true }) };
  const header = (login: ReadRegistry | undefined): object =>
    login?.username && hasLogins
      ? { header: { Authorization: `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}` } }
      : {};
  // containerd appends /v2 to a mirror's path, unless `override_path` says that the path is the API's root already.
  const each = (url: string): object => ({
    capabilities: ["pull", "resolve"],
    ...trust,
    ...(new URL(url).pathname.startsWith("/v2/") && { override_path: true }),
    ...header(loginAt(url, all)),
  });
  // containerd 1.7 refuses a file that has no `host` table.
  const hosts = Object.fromEntries(mirrors.map((url) => [url, each(url)]));
  return [
    { path: `${folder}/hosts.toml`, content: stringify({ ...trust, ...header(registry), host: hosts }), mode: 0o600 },
    ...(ca ? [{ path: `${folder}/ca.crt`, content: ca, mode: 0o644 }] : []),
  ];
}

function credentialFiles(registries: readonly ReadRegistry[]): MachineFile[] {
  const auths = registries.flatMap(({ host, username, password }) =>
    // The kubelet knows Docker Hub by this name.
    username ? [[host === "docker.io" ? "index.docker.io" : host, { username, password }]] : [],
  );
  const content = JSON.stringify({ auths: Object.fromEntries(auths) });
  return auths.length > 0 ? [{ path: `${REGISTRY_FOLDER}/config.json`, content, mode: 0o600 }] : [];
}

export const registryFiles = (registries: readonly ReadRegistry[]): MachineFile[] => [
  ...registries.flatMap((registry) => hostFiles(registry, registries, REGISTRY_FOLDER, hasOtherMirrors(registry))),
  ...credentialFiles(registries.filter((registry) => !hasOtherMirrors(registry))),
];

/** For a pull by `ctr`, which takes a password only as an argument or from a terminal. Here, each is a header. */
export const ctrRegistryFiles = (registries: readonly ReadRegistry[]): MachineFile[] =>
  registries.flatMap((registry) => hostFiles(registry, registries, "/run/quorate-registries", true));
