// What is wrong with a node or a component. Code decides by a condition's `reason`, and never by its message.
import type { NodeStatus } from "@quorate/sdk/internal";

export type Reason =
  NonNullable<NodeStatus["reason"]> | "EndpointUnreachable" | "DnsNotAnswering" | "AddonMissing" | "AddonNotReady";

export interface Fault {
  readonly ok: false;
  readonly reason: Reason;
  readonly message: string;
}

export type Condition = { readonly ok: true } | Fault;

export const fault = (reason: Reason, message: string): Fault => ({ ok: false, reason, message });
