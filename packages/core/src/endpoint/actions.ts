import { endpointSwitched } from "../cluster/transitions/setup.ts";
import type { ActionTable } from "../session/action.ts";
import { configureBalancer, restoreBalancer, stopBalancer } from "./balancer.ts";
import { publishEndpoint, reachEndpoint } from "./endpoint.ts";
import type { Forwards } from "./forwards.ts";
import { tryNextEndpoint } from "./move.ts";
import { publishPorts } from "./ports.ts";

export const endpointActions = ({ forwards }: { forwards: Forwards }): ActionTable => ({
  "endpoint.publish": publishEndpoint,
  "endpoint.reach": (session, call) => reachEndpoint(session, forwards, call),
  "endpoint.try-next": tryNextEndpoint,
  "endpoint.switch": (session) => session.commit(endpointSwitched()),
  "ports.publish": publishPorts,
  "balancer.configure": configureBalancer,
  "balancer.stop": stopBalancer,
  "balancer.restore": restoreBalancer,
});
