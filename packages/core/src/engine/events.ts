import { type ClusterEvent, type Operation, redact } from "@quorate/sdk/internal";

export type NewEvent = Omit<ClusterEvent, "seq">;
export type Report = (event: Omit<NewEvent, "cluster" | "clusterId" | "operation" | "time">) => void;

export interface EventSink {
  /** Never blocks or fails: an operation does not depend on the bus. */
  publish(event: NewEvent): void;
  /** Resolves once every event published so far is stored, or after a short timeout. */
  flush(): Promise<void>;
}

export const reporter =
  (sink: EventSink, { id, cluster, clusterId }: Pick<Operation, "id" | "cluster" | "clusterId">): Report =>
  (event) =>
    sink.publish({
      cluster,
      clusterId,
      operation: id,
      time: new Date().toISOString(),
      ...event,
      message: redact(event.message),
    });
