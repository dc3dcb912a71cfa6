// What each kind of operation does.
import { type Operation, within } from "@quorate/sdk/internal";
import { callOf, type Job } from "../../engine/job.ts";
import { resetAllHosts } from "../../node/reset.ts";
import { adopt } from "../adopt/adopt.ts";
import { converge } from "../apply/converge.ts";
import { renew } from "../certificates/renew.ts";
import { rotate } from "../certificates/rotate.ts";
import { drill } from "../drill/drill.ts";
import { restart, start, stop } from "../power/power.ts";
import { recover } from "../recover/recover.ts";
import { repair } from "../repair/repair.ts";

const RELEASE_WITHIN_MS = 4 * 60_000;

function releaseAll(job: Job): Promise<void> {
  const { session } = job;
  const { progress } = callOf(job);
  progress("releasing the machines");
  return within(RELEASE_WITHIN_MS * session.timeoutScale, job.signal, (signal) =>
    session.record.borrowed
      ? resetAllHosts(session, { signal, progress })
      : session.fleet.release("all", { signal, progress }),
  );
}

export const WORK: Readonly<Record<Operation["kind"], (job: Job) => Promise<void>>> = {
  create: converge,
  apply: converge,
  scale: converge,
  delete: releaseAll,
  stop,
  start,
  restart,
  drill,
  repair,
  recover,
  restore: recover,
  upgrade: converge,
  renew,
  rotate,
  adopt,
};
