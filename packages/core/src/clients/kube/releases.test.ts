import { expect, test } from "vitest";
import { volumesOfRelease } from "./releases.ts";

const annotations = { "meta.helm.sh/release-namespace": "shop", "meta.helm.sh/release-name": "web" };
const claim = (name, metadata) => ({ metadata: { name, namespace: "shop", ...metadata }, spec: { volumeName: name } });

test("a release takes with it its own claims, those that its objects own, and those in a namespace that it made", async () => {
  const items = [
    claim("own", { annotations }),
    claim("kept", { annotations: { ...annotations, "helm.sh/resource-policy": "keep" } }),
    claim("owned", { ownerReferences: [{ apiVersion: "db.example/v1", kind: "Database", name: "main" }] }),
    claim("housed", { namespace: "made" }),
    claim("another's", { annotations: { ...annotations, "meta.helm.sh/release-namespace": "other" } }),
  ];
  const objects = {
    "/api/v1/persistentvolumeclaims": { items },
    "/api/v1": { resources: [{ kind: "Namespace", name: "namespaces" }] },
    "/apis/db.example/v1": { resources: [{ kind: "Database", name: "databases", namespaced: true }] },
    "/apis/db.example/v1/namespaces/shop/databases/main": { metadata: { annotations } },
    "/api/v1/namespaces/shop": { metadata: {} },
    "/api/v1/namespaces/made": { metadata: { annotations } },
  };
  const volumes = await volumesOfRelease({ get: async (path) => objects[path.split("?")[0]] }, "shop/web");
  expect(volumes).toEqual(["own (shop/own)", "owned (shop/owned)", "housed (made/housed)"]);
});
