import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { ctrRegistryFiles, hasLoginHeaders, type ReadRegistry, registryFiles } from "./registry-files.ts";

const LOGIN = { username: "puller", password: "pa ss:wd" };
const HEADER = { Authorization: `Basic ${btoa("puller:pa ss:wd")}` };
const MIRROR = "https://mirror.example.com";
const PULLS = { capabilities: ["pull", "resolve"] };

/** What each file holds, by its path below the folder. */
const filesFor = (registries: ReadRegistry[]): Record<string, unknown> =>
  Object.fromEntries(
    registryFiles(registries).map(({ path, content }) => [
      path.replace("/etc/quorate/registries/", ""),
      (path.endsWith(".toml") ? parse : JSON.parse)(String(content)),
    ]),
  );

test("keeps a registry's password from its mirrors, and so from the kubelet", () => {
  const registries = [{ host: "docker.io", mirrors: [MIRROR], ...LOGIN }];
  expect(filesFor(registries)).toEqual({ "docker.io/hosts.toml": { header: HEADER, host: { [MIRROR]: PULLS } } });
  expect(registryFiles(registries)).toMatchObject([{ mode: 0o600 }]);
  expect(hasLoginHeaders(registries)).toBe(true);
});

test("gives a mirror the password of its own entry, and gives that to no other host", () => {
  const other = `${MIRROR}:8443`;
  const registries = [
    { host: "docker.io", mirrors: [MIRROR, other] },
    { host: "mirror.example.com", ...LOGIN },
  ];
  expect(filesFor(registries)["docker.io/hosts.toml"]).toEqual({
    host: { [MIRROR]: { ...PULLS, header: HEADER }, [other]: PULLS },
  });
  expect(hasLoginHeaders(registries)).toBe(true);
});

test.each([
  ["own.example.com", []],
  ["own.example.com:5000", ["http://own.example.com:5000"]],
  ["own.example.com:80", ["http://own.example.com"]],
])("leaves the password of %s to the kubelet, where its mirrors are %j", (host, mirrors) => {
  const registries = [
    { host, mirrors, ...LOGIN },
    { host: "*", mirrors: [MIRROR] },
  ];
  const { "config.json": credentials, ...others } = filesFor(registries);
  expect(credentials).toEqual({ auths: { [host]: LOGIN } });
  expect(JSON.stringify(others)).not.toContain("Authorization");
  expect(hasLoginHeaders(registries)).toBe(false);
});

test("gives ctr each password as a header, and only for its own host", () => {
  const [own, hub] = ctrRegistryFiles([
    { host: "own.example.com", mirrors: ["http://own.example.com:5000"], ...LOGIN },
    { host: "docker.io", ...LOGIN },
  ]).map(({ content }) => parse(String(content)));
  expect(own).toEqual({ header: HEADER, host: { "http://own.example.com:5000": PULLS } });
  expect(hub).toEqual({ header: HEADER, host: {} });
});
