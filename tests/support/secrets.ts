// Secrets with values that are found nowhere else, and where those values can be seen.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { askEtcd } from "./cluster.ts";

/** Makes a Secret, and a ConfigMap beside it, whose value shows that a search looks in the right place. */
export async function plantSecret(user, name) {
  const [value, control] = [randomUUID(), randomUUID()];
  await user.kubectl("create", "secret", "generic", name, `--from-literal=value=${value}`);
  await user.kubectl("create", "configmap", name, `--from-literal=value=${control}`);
  return { name, value, control };
}

export async function expectReadable(user, { name, value }) {
  expect(atob((await user.get("secret", name)).data.value)).toBe(value);
}

/** Neither the files under `path` on a server nor a snapshot that is not encrypted have the Secret's value. */
export async function expectHidden(user, cluster, server, { value, control }, path = "/var/lib/etcd") {
  const search = async (text) => (await user.try(["exec", cluster, server, "--", "grep", "-rqF", text, path])).status;
  const { snapshot } = await user.json("snapshot", "save", cluster);
  const copy = readFileSync(snapshot.path, "latin1");
  await user.quorate("snapshot", "remove", cluster, snapshot.id, "--yes");
  expect({ control: copy.includes(control), secret: copy.includes(value) }).toEqual({ control: true, secret: false });
  expect({ control: await search(control), secret: await search(value) }).toEqual({ control: 0, secret: 1 });
}

/** The names of the keys that etcd's Secrets are under, each once. */
export async function keysInEtcd(server) {
  const range = { key: btoa("/registry/secrets/"), range_end: btoa("/registry/secrets0") };
  const { kvs } = await askEtcd(server, "kv/range", range);
  return [...new Set(kvs.map(({ value }) => atob(value).match(/^k8s:enc:secretbox:v1:([^:]+):/)?.[1] ?? "in clear"))];
}
