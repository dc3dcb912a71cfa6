// When the Secrets' key must not change, since some API server would be left without it.
import { type FullSpec, refusal, rivalFlagOf } from "@quorate/sdk/internal";
import { CONTROL_PLANE } from "./labels.ts";
import { marksOf, type Observation, unmanagedNodes } from "./observation.ts";
import type { ClusterRecord } from "./record.ts";
import { namesOf, serversIn } from "./record-access.ts";
import { hasKey, isChangingKey } from "./secret-keys.ts";

export function assertKeyMayChange({ name, authorities }: ClusterRecord, observed: Observation): void {
  if (authorities?.rotation?.others)
    throw refusal(
      "unfinished",
      `${name} has yet to finish the replacement of its CAs, and its Secrets' key cannot change meanwhile`,
      `Finish it with \`quorate certs rotate-ca ${name}\` first.`,
    );
  const strangers = namesOf(unmanagedNodes(observed).filter(({ labels }) => CONTROL_PLANE in labels)).join(", ");
  if (strangers)
    throw refusal(
      "cannot-change",
      `The Secrets' key cannot change, since Quorate cannot give it to the API server on ${strangers}, which joined by hand`,
      "Remove that server, and list its host under `servers` instead.",
    );
}

/** No rollout updates a server that has yet to join, but this one has its keys already, and will write with them. */
export const halfJoinedKeyHolders = (record: ClusterRecord, observed: Observation): string[] =>
  namesOf(
    serversIn(record).filter(
      (server) =>
        isChangingKey(record) && server.voted && !server.leaving?.committed && !marksOf(observed, server).joined,
    ),
  );

export function assertReadable(spec: FullSpec, snapshot: Pick<ClusterRecord, "secretKeys">): void {
  if (hasKey(snapshot) && rivalFlagOf(spec, "encryptSecrets"))
    throw refusal(
      "cannot-change",
      `The snapshot's Secrets are under Quorate's key, and ${spec.name} now has an \`encryption-provider-config\` of its own`,
      "Choose a later snapshot. Or delete the cluster, and restore this one with the settings that it has.",
    );
}
