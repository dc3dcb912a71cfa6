import { type ClusterEvent, type Operation, redact } from "@quorate/sdk/internal";

export type NewEvent = Omit<ClusterEvent, "seq">;
export type Report = (event: Omit<NewEvent, "cluster" | "clusterId" | "operation" | "time">) => void;

export interface EventSink {
  /** Never blocks or fails: an operation does not depend on the bus. */
  publish(event: NewEvent): void;
  /** Settles once all that was published so far is stored, or cannot be for now. */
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
