// The rules for the load balancer's addresses that depend on other keys.

import { familyOf } from "../cidr.ts";
import type { DriverSchemas } from "../driver.ts";
import { spansMeet } from "./addons.ts";
import { familiesOf, rangesIn, rangesOf } from "./network.ts";
import { nodesOf } from "./nodes.ts";
import type { Issue } from "./rules.ts";
import type { Spec } from "./schema.ts";

export const poolIn = ({ addons }: Pick<Spec, "addons">): readonly string[] =>
  typeof addons?.loadBalancer === "object" ? addons.loadBalancer.addresses : [];

export function* unpickablePool({ addons }: Spec, { supplies }: DriverSchemas): Generator<Issue> {
  if (addons?.loadBalancer === true && supplies === "borrowed")
    yield {
      path: ["addons", "loadBalancer"],
      message: "needs addresses on your own hosts, since Quorate cannot know which are free",
      hint: "In the cluster file, write `loadBalancer: {addresses: [10.0.0.200-10.0.0.219]}`.",
    };
}

export function* takenPool(spec: Spec): Generator<Issue> {
  const { podCIDR, serviceCIDR } = rangesOf(spec);
  const pool = poolIn(spec);
  const [primary] = familiesOf(spec);
  if (pool.length > 0 && !pool.some((span) => familyOf(span) === primary))
    yield {
      path: ["addons", "loadBalancer", "addresses"],
      message: `has no ${primary} range, which a Service gets unless it asks for another family`,
      hint: "Add one.",
    };
  const others = [
    ...rangesIn(podCIDR).map((range) => [range, "the pod range"]),
    ...rangesIn(serviceCIDR).map((range) => [range, "the Service range"]),
    [spec.api?.vip, "`api.vip`"],
    ...nodesOf(spec).map(({ name, address }) => [address, `${name}'s address`]),
  ];
  for (const [index, own] of pool.entries()) {
    const earlier = pool.slice(0, index).map((range) => [range, "the earlier range"]);
    const [taken, what] = [...others, ...earlier].find(([other]) => other && spansMeet(own, other)) ?? [];
    const path = ["addons", "loadBalancer", "addresses", index];
    if (taken) yield { path, message: `${own} overlaps ${what} ${taken}`, hint: "Choose addresses that are free." };
  }
}
