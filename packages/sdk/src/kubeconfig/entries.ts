import { type Document, isMap, isSeq, parse, type YAMLMap, type YAMLSeq } from "yaml";

const LISTS = ["clusters", "users", "contexts"] as const;
const CREDENTIALS = [
  ["clusters", "cluster", "certificate-authority-data"],
  ["users", "user", "client-certificate-data"],
  ["users", "user", "client-key-data"],
] as const;

function listOf(document: Document, key: string): YAMLSeq {
  if (!isSeq(document.get(key))) document.set(key, document.createNode([]));
  const list = document.get(key) as YAMLSeq;
  if (list.items.length === 0) list.flow = false;
  return list;
}

const named =
  (name: string) =>
  (item: unknown): boolean =>
    isMap(item) && item.get("name") === name;

/** The entry of this name in one of the kubeconfig's lists. */
function entryOf(document: Document, key: (typeof LISTS)[number], name: string): YAMLMap | undefined {
  const list = document.get(key);
  return isSeq(list) ? list.items.filter(isMap).find(named(name)) : undefined;
}

/** The id of the cluster that the entries of this name were made for. */
export function ownerOf(document: Document, name: string): string | undefined {
  const extensions = entryOf(document, "clusters", name)?.toJSON().cluster?.extensions;
  return Array.isArray(extensions)
    ? extensions.find((each) => each.name === "quorate")?.extension?.clusterId
    : undefined;
}

export function certificateOf(document: Document, name: string): Buffer | undefined {
  const data = entryOf(document, "users", name)?.getIn(["user", "client-certificate-data"]);
  return typeof data === "string" ? Buffer.from(data, "base64") : undefined;
}

/** A context that is there already is left alone, since the user may have given it a namespace. */
export function addEntries(document: Document, kubeconfig: string, use: boolean): void {
  const fresh = parse(kubeconfig);
  const name: string = fresh["current-context"];
  if (!document.contents) document.contents = document.createNode({ apiVersion: "v1", kind: "Config" });
  for (const key of LISTS) {
    const { items } = listOf(document, key);
    const index = items.findIndex(named(name));
    if (index === -1) items.push(document.createNode(fresh[key][0]));
    else if (key !== "contexts") items[index] = document.createNode(fresh[key][0]);
  }
  if (use) document.set("current-context", name);
}

/** Replaces only the certificates and the key, since the user may have pointed the entry at a tunnel. */
export function renewEntries(document: Document, name: string, fresh: Document): void {
  for (const [list, ...path] of CREDENTIALS) {
    const entry = entryOf(document, list, name);
    if (entry?.hasIn(path)) entry.setIn(path, entryOf(fresh, list, name)?.getIn(path));
  }
}

export function removeEntries(document: Document, name: string): void {
  for (const list of LISTS.map((key) => listOf(document, key)))
    list.items = list.items.filter((item) => !named(name)(item));
  if (document.get("current-context") === name) document.delete("current-context");
}
