// Derives the attributes of Terraform's `quorate_cluster` from the cluster file's JSON Schema.
import { type DriverSchemas, isMapping, specJsonSchema, type z } from "@quorate/sdk/internal";

type Schema = z.core.JSONSchema.BaseSchema;

/** A key may have several forms in a cluster file. Terraform has one type for each attribute. */
type Shape =
  | { readonly type: "string" | "number" | "bool" | "json" }
  /** A list that is one of the `words` alone stands for that word. */
  | { readonly type: "list" | "map"; readonly of: Shape; readonly words?: readonly unknown[] }
  | { readonly type: "object"; readonly attributes: readonly Attribute[] };

type Attribute = Shape & {
  readonly name: string;
  /** Its key in a cluster file. With none, its value takes the place of the mapping that it is in. */
  readonly key?: string;
  readonly description?: string;
  readonly sensitive?: true;
};

const SCALARS = { string: "string", number: "number", integer: "number", boolean: "bool" } as const;
const SECRET_KEYS = ["content", "env", "values", "staticPodURLHeader"];

const ENABLED: Attribute = { name: "enabled", type: "bool", description: "The default is `true`." };
const PATH: Attribute = { name: "path", type: "string", description: "A file or a folder." };

const snakeCase = (key: string): string =>
  key
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/([A-Z])([A-Z][a-z]{2})/g, "$1_$2")
    .replace(/\W/g, "_")
    .toLowerCase();

/** Drops what is true only of a cluster file. */
const reworded = (description = ""): string =>
  description
    .replace(/ (`false` removes|A node that has no other key).*/, "")
    .replace(/(: `true`, `false`, or options|, (each )?as `[^`]+` or as fields)(?=\.)/, "")
    .replace(/In a cluster file, (.*) relative to that file/, "With a local daemon, $1 relative")
    .replace(", which may be relative to the cluster file", "")
    .replace("`true` picks", "an empty block picks")
    .replace(/(?<=`)(?!hostPort)[a-z][\w.]*(?=`)/g, (path) => path.split(".").map(snakeCase).join("."));

/** Without the `false` that removes a key, which Terraform does by leaving it out. */
const formsOf = (schema: unknown): Schema[] =>
  isMapping(schema) ? ((schema as Schema).anyOf?.flatMap(formsOf) ?? (schema.const === false ? [] : [schema])) : [];

function attributesOf({ properties = {}, required = [] }: Schema, alone: boolean): Attribute[] {
  // A key with one possible value, such as `apiVersion`, says nothing.
  const keys = Object.entries(properties as Record<string, Schema>).filter(([, { const: only }]) => only === undefined);
  return keys.map(([key, schema]) => {
    const need = alone && required.includes(key) ? "Required. " : "";
    const description = `${need}${reworded(schema.description)}`.trim();
    const secret = SECRET_KEYS.includes(key) || (key === "value" && "valueFrom" in properties);
    // Only as text can a server's taints be an empty list, which differs from none.
    const shape: Shape = key === "taints" ? { type: "list", of: { type: "string" } } : shapeOf(formsOf(schema));
    return {
      name: snakeCase(key),
      key,
      ...(description && { description }),
      ...(secret && { sensitive: true }),
      ...shape,
    };
  });
}

function shapeOf(forms: readonly Schema[]): Shape {
  const objects = forms.filter(({ properties }) => properties);
  if (objects.length > 0) {
    const switched = forms.some(({ type }) => type === "boolean");
    const attributes = [
      ...(switched ? [ENABLED] : []),
      ...(forms.some(({ localPath }) => localPath) ? [PATH] : []),
      ...objects.flatMap((object) => attributesOf(object, objects.length === 1 && !switched)),
    ];
    return { type: "object", attributes: [...new Map(attributes.map((each) => [each.name, each])).values()] };
  }
  const list = forms.find(({ type }) => type === "array");
  if (list) {
    const words = forms.flatMap((form) => form.enum ?? []);
    return { type: "list", of: shapeOf(formsOf(list.items)), ...(words.length > 0 && { words }) };
  }
  const [{ type, additionalProperties } = {}] = forms;
  const [first] = [type].flat();
  if (first !== "object") return { type: SCALARS[first as keyof typeof SCALARS] ?? "json" };
  const of = shapeOf(formsOf(additionalProperties));
  return of.type === "json" || of.type === "object" ? { type: "json" } : { type: "map", of };
}

function countAndList(nodes: Attribute): Attribute[] {
  const { name, key, description = "" } = nodes;
  const list = name.replace(/s$/, "_nodes");
  const counted = description.replace(/: a count or a list|, written as `servers` are/, "");
  return [
    { name, key, description: counted, type: "number" },
    { ...nodes, name: list, description: `One for each node, in place of the count in \`${name}\`.` },
  ];
}

/** The text of the provider's `attributes.json`, with the settings of these drivers. */
export function attributesJson(drivers: readonly DriverSchemas[]): string {
  const attributes = attributesOf(specJsonSchema(...drivers), false)
    .filter(({ key }) => key !== "$schema")
    .flatMap((each) => (each.key === "servers" || each.key === "agents" ? countAndList(each) : each));
  return `${JSON.stringify(attributes).replace(/\{"name":/g, "\n$&")}\n`;
}
