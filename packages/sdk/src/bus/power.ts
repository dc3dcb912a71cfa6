import { type Endpoint, named, operation, plan, planFields } from "./fields.ts";

const request = named.extend(planFields);

export const powerProtocol = {
  "stop.plan": { summary: "Says what `cluster.stop` would interrupt.", request, reply: plan },
  "cluster.stop": { summary: "Starts to stop a cluster, which keeps its data.", request, reply: operation },
  "cluster.start": { summary: "Starts whatever is stopped of a cluster.", request, reply: operation },
  "restart.plan": { summary: "Says what `cluster.restart` would lose or interrupt.", request, reply: plan },
  "cluster.restart": {
    summary: "Starts to restart the nodes, one after another.",
    request,
    reply: operation,
  },
  "drill.plan": { summary: "Says what `cluster.drill` would interrupt.", request, reply: plan },
  "cluster.drill": {
    summary:
      "Starts to take down each server in turn, under a stream of writes. The operation's `drill` has the report.",
    request,
    reply: operation,
  },
} as const satisfies Record<string, Endpoint>;
