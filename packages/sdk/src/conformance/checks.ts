import { backPressure } from "./checks/back-pressure.ts";
import { abort, argv, exitCodes, root } from "./checks/commands.ts";
import { freshProcess } from "./checks/fresh-process.ts";
import { connect, expose, network, publish } from "./checks/network.ts";
import { find, ownership } from "./checks/ownership.ts";
import { power } from "./checks/power.ts";
import { check, concurrency, ensure, idempotence, system } from "./checks/provisioning.ts";
import { releaseAll, releaseOne } from "./checks/release.ts";
import { binary, looseEnds, outputsOpen, streaming } from "./checks/streams.ts";

/** These leave both machines running. */
export const RUNNING_CHECKS = [
  ...[check, ensure, concurrency, idempotence, system],
  ...[root, argv, exitCodes, abort],
  ...[binary, streaming, backPressure, looseEnds, outputsOpen],
  ...[network, connect, expose, publish],
  ...[freshProcess, find, ownership, power],
];

export const RELEASE_CHECKS = [releaseOne, releaseAll];

/** The driver contract, in the order in which it is checked. */
export const CHECKS = [...RUNNING_CHECKS, ...RELEASE_CHECKS];

export type CheckId = (typeof CHECKS)[number]["id"];
