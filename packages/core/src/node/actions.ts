// The steps below kubeadm: a machine's software, routes and power.

import { messageOf, problemOf } from "@quorate/sdk/internal";
import { type ActionTable, byName, type NodeAction } from "../session/action.ts";
import type { Bundles } from "./bundles.ts";
import { haltControlPlane, stepDown } from "./halt.ts";
import { copyFiles, installBundle } from "./install.ts";
import { copyLoadedImages } from "./loaded-images.ts";
import { routePods, withdrawRoutes } from "./pod-network.ts";
import { stopPods } from "./pod-shutdown.ts";
import { turnOff, turnOn } from "./power.ts";
import { setProxy } from "./proxy.ts";
import { setRegistries } from "./registries.ts";
import { installBinaries, stageBundle } from "./upgrade.ts";

/** A node that is too broken to shut down cleanly must still be turned off. */
const bestEffort =
  (action: NodeAction): NodeAction =>
  async (session, node, call) => {
    if (!session.isRunning(node.name)) return;
    await action(session, node, call).catch((error: unknown) => {
      if (problemOf(error).code !== "command-failed") throw error;
      call.progress(messageOf(error));
    });
  };

export const nodeActions = ({ bundles }: { bundles: Bundles }): ActionTable => ({
  "machines.list": (session, call) => session.listMachines(call),
  "bundle.install": (session, node, call) => installBundle(session, node, bundles, call),
  "bundle.stage": (session, node, call) => stageBundle(session, node, bundles, call),
  "binaries.install": byName(installBinaries),
  "proxy.set": byName(setProxy),
  "files.copy": copyFiles,
  "images.copy": byName(copyLoadedImages),
  "registries.set": byName(setRegistries),
  "routes.set": byName(routePods),
  "routes.withdraw": withdrawRoutes,
  "pods.stop": bestEffort(byName(stopPods)),
  "control-plane.stop": bestEffort(byName(haltControlPlane)),
  "control-plane.step-down": bestEffort(stepDown),
  "machine.off": (session, { name }, call) => turnOff(session, name, "off", call),
  "machine.on": byName(turnOn),
});
