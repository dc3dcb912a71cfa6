// What each kind of operation does.
import { type Operation, within } from "@quorate/sdk/internal";
import { giveAllBack } from "../host/release.ts";
import { adopt } from "./adopt.ts";
import { converge } from "./converge.ts";
import { drill } from "./drill.ts";
import { callOf, type Job } from "./job.ts";
import { restart, start, stop } from "./power.ts";
import { recover } from "./recover.ts";
import { renew } from "./renew.ts";
import { repair } from "./repair.ts";
import { rotate } from "./rotate.ts";

const RELEASE_WITHIN_MS = 4 * 60_000;

function releaseAll(job: Job): Promise<void> {
  const { session } = job;
  const { progress } = callOf(job);
  progress("releasing the machines");
  return within(RELEASE_WITHIN_MS * session.patience, job.signal, (signal) =>
    session.record.borrowed
      ? giveAllBack(session, { signal, progress })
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
