// Reads k3d's older files as its newest. The changes are from k3d-io/k3d: pkg/config/v1alpha*/types.go and migrations.go.
import { isMapping, some, text, z } from "@quorate/sdk/internal";
import { listOf } from "./fields.ts";
import { filtered, type K3dFile, k3dSchema } from "./k3d-schema.ts";
import type { Path } from "./translation.ts";

const { options, registries } = k3dSchema.shape;
const NEWEST = "k3d.io/v1alpha5";

/** It has no key that the newest lacks. */
const v1alpha4 = k3dSchema.extend({ apiVersion: z.literal("k3d.io/v1alpha4") });

const v1alpha3 = k3dSchema
  .omit({ metadata: true })
  .extend({ apiVersion: z.literal("k3d.io/v1alpha3"), name: text.optional() });

const v1alpha2 = v1alpha3.extend({
  apiVersion: z.literal("k3d.io/v1alpha2"),
  labels: filtered("label").optional(),
  registries: registries.unwrap().extend({ create: z.boolean().optional() }).optional(),
  options: options
    .unwrap()
    .extend({
      // k3d drops this key too.
      k3d: options.unwrap().shape.k3d.unwrap().extend({ disableHostIPInjection: z.boolean().optional() }).optional(),
      k3s: some({ extraServerArgs: listOf(text), extraAgentArgs: listOf(text) }).optional(),
    })
    .optional(),
});

export interface Migrated {
  readonly file: K3dFile;
  /** Where a path of `file` is in what the user wrote. */
  written(path: Path): Path;
}

/** v1alpha2 writes `agent[0]` and `agent[1:2]`. */
function withNewFilters<Value>(value: Value): Value {
  const renew = (filter: string): string =>
    filter.replace(/\[(.*)\]$/, (_, subset: string) => `:${subset.replace(":", "-")}`);
  return JSON.parse(JSON.stringify(value), (key, inner) => (key === "nodeFilters" ? inner.map(renew) : inner));
}

function fromV1alpha3({ name, ...rest }: Omit<z.output<typeof v1alpha3>, "apiVersion">): Migrated {
  const file: K3dFile = { ...rest, apiVersion: NEWEST, metadata: { name } };
  return { file, written: (path) => (path[0] === "metadata" ? path.slice(1) : path) };
}

function fromV1alpha2(old: z.output<typeof v1alpha2>): Migrated {
  const { labels, registries, options, ...rest } = withNewFilters(old);
  const { extraServerArgs = [], extraAgentArgs = [] } = options?.k3s ?? {};
  const extraArgs = [
    ...extraServerArgs.map((arg) => ({ arg, nodeFilters: ["server:*"] })),
    ...extraAgentArgs.map((arg) => ({ arg, nodeFilters: ["agent:*"] })),
  ];
  const next = fromV1alpha3({
    ...rest,
    registries: { ...registries, create: registries?.create ? {} : undefined },
    options: { ...options, k3s: { extraArgs }, runtime: { ...options?.runtime, ...(labels && { labels }) } },
  });
  const written = (path: Path): Path => {
    const [, , key, index] = path;
    if (key === "labels" && labels) return path.slice(2);
    if (key !== "extraArgs") return next.written(path);
    const ofAgents = Number(index) - extraServerArgs.length;
    return ["options", "k3s", ...(ofAgents < 0 ? ["extraServerArgs", Number(index)] : ["extraAgentArgs", ofAgents])];
  };
  return { file: next.file, written };
}

/** `read` checks the file against a schema, or throws. */
export function migrated(
  value: unknown,
  read: <Schema extends z.ZodType>(schema: Schema) => z.output<Schema>,
): Migrated {
  const version = isMapping(value) && value.apiVersion;
  if (version === "k3d.io/v1alpha2") return fromV1alpha2(read(v1alpha2));
  if (version === "k3d.io/v1alpha3") return fromV1alpha3(read(v1alpha3));
  const file = version === "k3d.io/v1alpha4" ? read(v1alpha4) : read(k3dSchema);
  return { file: { ...file, apiVersion: NEWEST }, written: (path) => path };
}
