// The steps that the product has, and why no seed reaches some of them.
import { readFileSync } from "node:fs";

/** The titles are types, and so can only be read from the source. */
function titlesIn(file) {
  const source = readFileSync(new URL(`../../packages/core/src/plan/${file}`, import.meta.url), "utf8");
  return [...source.matchAll(/^export type \w+Action =([^;]+);/gm)].flatMap(([, union]) =>
    [...union.matchAll(/"([^"]+)"/g)].map(([, title]) => title),
  );
}

export const TITLES = [...new Set(["graph.ts", "power.ts"].flatMap(titlesIn))];

/** By the reason. */
export const UNREACHED = {
  "No seed upgrades: the model has no bundles, and one version": [
    "save a snapshot",
    "stage the bundle",
    "install the binaries",
  ],
  "No seed moves the endpoint: the model has no balancers": [
    "try the new endpoint",
    "switch the endpoint",
    "stop the balancer",
    "restore its balancer",
  ],
  "No seed rotates the CAs: the model has no certificates": ["restart the pods"],
  "No seed adopts: the model has no cluster that was built by hand": ["claim"],
  "No seed drills: the model takes no writes but the Nodes and one manifest": [
    "settle",
    "cut",
    "keep writing",
    "check the writes",
  ],
  "The model's etcd has no quota and no alarms": ["free the database"],
  "Only Quorate changes the model's members": ["remove stale members"],
  "The cluster file has no ports, proxy, registries, external etcd or pod network of its own": [
    "publish ports",
    "set the proxy",
    "set up registries",
    "check etcd",
    "await the kubelet",
  ],
};
