// What is set up once for the whole cluster: its CAs, versions, endpoint, ports and add-ons.

import type { Endpoint } from "@quorate/sdk/internal";
import { nextEndpoint } from "../addresses.ts";
import type { ClusterPki, ClusterRecord, EtcdChoice, Installation, Platform } from "../record.ts";
import { etcdMinorOf, withRollout } from "../rollout.ts";
import { type Transition, transition } from "./transition.ts";

/** CAs that are stored already stay, since a node may have certificates from them. */
export const pkiCreated = (pki: ClusterPki): Transition => transition(({ authorities = pki }) => ({ authorities }));

export const platformRead = (platform: Platform, lastEtcd?: EtcdChoice): Transition =>
  transition(({ spec, roll: rollout, platform: earlier }) => ({
    platform,
    spec: { ...spec, kubernetes: { ...spec.kubernetes, version: platform.kubernetes } },
    roll: rollout && {
      ...rollout,
      unsurveyed: undefined,
      lastEtcd,
      crossesEtcd: rollout.crossesEtcd || etcdMinorOf(platform) !== etcdMinorOf(earlier),
    },
  }));

export const endpointPublished = (endpoint: Endpoint): Transition => transition(() => ({ endpoint }));

export const endpointReached = (access: ClusterRecord["access"]): Transition => transition(() => ({ access }));

export const balancerBypassed = (bypassed: boolean): Transition =>
  transition(() => ({ shortcut: bypassed || undefined }));

/** Every API server's certificate has the new endpoint's name by now, so the rollout can no longer be rolled back. */
export const endpointSwitched = (): Transition =>
  transition((record) => {
    const endpoint = nextEndpoint(record);
    const moved = { endpoint, formerHost: record.endpoint?.host, access: undefined, shortcut: undefined };
    return endpoint ? { ...withRollout(record, { before: undefined }), ...moved } : {};
  });

/** Stored before the driver is called, so that a later plan can unpublish these ports even if the call fails. */
export const portsRequested = (ports: readonly number[]): Transition =>
  transition(({ published }) => ({
    published: { ports: [...new Set([...(published?.ports ?? []), ...ports])], registry: published?.registry },
  }));

export const portsPublished = (published: ClusterRecord["published"]): Transition => transition(() => ({ published }));

export const partInstalled = (part: Installation): Transition =>
  transition(({ installed }) => ({ installed: [...new Set([...installed, part])] }));

export const manifestsApplied = (manifestsDigest: string | undefined): Transition =>
  transition(() => ({ manifestsDigest }));

export const addonApplied = (addon: string, digest: string): Transition =>
  transition(({ addons }) => ({ addons: { ...addons, [addon]: digest } }));

export const addonRemoved = (addon: string): Transition =>
  transition(({ addons: { [addon]: _removed, ...addons } = {} }) => ({ addons }));
