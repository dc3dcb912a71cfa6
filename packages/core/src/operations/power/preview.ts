// What a stop, a start, a restart or a drill would interrupt and lose.
import type { Call } from "@quorate/sdk/internal";
import { nodesIn } from "../../cluster/record.ts";
import { type Assessment, assessed, podsLost } from "../../engine/preview.ts";
import { observe } from "../../observe/observe.ts";
import { outageOf, type Power } from "../../plan/outage.ts";
import { planDrill, planPowerOn, planRestart, planStop } from "../../plan/power.ts";
import type { Session } from "../../session/session.ts";
import { leaderIn } from "../rollout/downtime.ts";

const PLANNERS = { stop: planStop, start: planPowerOn, restart: planRestart, drill: planDrill };

/** Only a restart drains, and so only it looks at the cluster. A sick one must still stop at once. */
export async function assessPower(kind: Power, session: Session, call: Call): Promise<Assessment> {
  const { record } = session;
  const observed =
    kind === "restart" && !record.stopped ? await observe(session, "health", call) : { nodes: new Map() };
  const steps = PLANNERS[kind](nodesIn(record), leaderIn(observed));
  return assessed(record, {
    steps,
    partial: false,
    loss: [outageOf(kind, record), await podsLost(session, observed, { steps }, call)],
  });
}
