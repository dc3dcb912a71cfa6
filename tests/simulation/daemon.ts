// The product's own daemon, without NATS, through any number of crashes.

import { randomUUID } from "node:crypto";
import { clusterHandlers } from "../../packages/core/src/api/handlers.ts";
import { API, compose, EVENTS } from "../../packages/core/src/daemon/container.ts";
import { KnownDrivers } from "../../packages/core/src/daemon/drivers.ts";
import { SERVICES } from "../../packages/core/src/daemon/features.ts";
import { Actions } from "../../packages/core/src/engine/actions.ts";
import { Session } from "../../packages/core/src/session/session.ts";
import { typeOfStep } from "../support/steps.ts";
import { simulatedPerform } from "./actions.ts";
import { clients } from "./clients.ts";
import { HOME } from "./disk.ts";
import { driversOver } from "./fleet.ts";
import { SimulatedSnapshots } from "./snapshots.ts";
import { Wire } from "./wire.ts";

Object.assign(Session.prototype, clients);

const CRASHED = Symbol("crashed");
const nothing = async () => undefined;

export class Daemon {
  warnings = [];
  #process;
  #requests = 0;

  /** `bind` may add to each daemon's container. */
  constructor(site, faults, bind) {
    Object.assign(this, { site, faults, bind });
    this.#process = this.#start();
  }

  /** Gives what `work` does with the daemon's parts. It begins again with the next daemon, if this one crashes. */
  async use(work) {
    for (;;) {
      const { parts, crashed } = await this.#process;
      const result = await Promise.race([work(parts), crashed]);
      if (result !== CRASHED) return result;
    }
  }

  /** A request that is sent again keeps its id, as a client's does. */
  request(method, request, origin = { requestId: `request-${Date.now()}-${++this.#requests}`, requestDigest: "" }) {
    return this.use(({ handlers }) => handlers[method](request, { id: randomUUID(), user: "client", origin }));
  }

  /** Gives the operation as it has ended. */
  async follow(started) {
    let operation = started;
    do ({ operation } = await this.request("operation.wait", { id: started.id }));
    while (operation.state === "running");
    return operation;
  }

  crash() {
    const { clock, dice, wire } = this.site;
    const dying = this.#process;
    wire.cut = true;
    this.#process = (async () => {
      (await dying).end(CRASHED);
      // What was left of it may have set timers in its last instant.
      await clock.sleep(0);
      for (const timer of clock.timers) clock.cancel(timer);
      await clock.sleep(dice.span(200, 60_000));
      this.site.log("daemon", "starts again");
      return this.#start();
    })();
  }

  async #start() {
    const { site } = this;
    const wire = new Wire(site, this.faults);
    site.wire = wire;
    const container = compose(HOME, import.meta.url, {
      warn: (_about, message) => site.violate("no surprises", message),
    });
    const replace = (part, standIn) => container.rebind(part).toConstantValue(standIn);
    replace(KnownDrivers, driversOver(wire));
    replace(EVENTS, { publish: (event) => wire.cut || this.#report(event), flush: nothing });
    this.bind?.(container);
    const services = await container.getAsync(SERVICES);
    Object.assign(services, {
      forwards: { open: nothing, close: nothing },
      snapshots: new SimulatedSnapshots(site),
      history: { addOperation: nothing },
      access: { endUnknown: async () => [], forget: nothing },
    });
    const actions = await container.getAsync(Actions);
    actions.perform = simulatedPerform(wire, actions);

    const api = await container.getAsync(API);
    const [{ runner }, { store }] = [api, services];
    const parts = { ...api, handlers: clusterHandlers(api) };

    for (const { message } of store.unreadable()) site.violate("no surprises", message);
    for (const record of store.list()) if (record.operation.state === "running") runner.start(record, "resumed");
    const process = { parts };
    process.crashed = new Promise((end) => Object.assign(process, { end }));
    return process;
  }

  #report({ type, step, message }) {
    const { site } = this;
    if (type === "operation.warning") this.warnings.push(message);
    if (type === "step.succeeded") site.steps.add(typeOfStep(step));
    if (type === "step.started") site.clock.stir();
    else if (type === "step.progress") site.note("daemon", `${step.id}: ${message}`);
    else site.log("daemon", step ? `${step.id}: ${message}` : message);
  }
}
