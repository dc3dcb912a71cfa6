import type { ClusterRecord } from "../record.ts";

declare const brand: unique symbol;

/** A named change to a record. The store takes nothing else, and only this folder can make one. */
export type Transition = ((record: ClusterRecord) => ClusterRecord) & { readonly [brand]: true };

/** `change` gets the newest record, and returns the keys to replace. */
export const transition = (change: (record: ClusterRecord) => Partial<ClusterRecord>): Transition =>
  ((record) => ({ ...record, ...change(record) })) as Transition;
