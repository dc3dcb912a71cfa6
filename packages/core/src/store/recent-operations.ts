import { operationSchema, writeDocument } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import type { Logger } from "pino";
import { z } from "zod";
import type { StoredOperation } from "../cluster/record.ts";
import { readOrSetAside } from "./salvage.ts";

const REMEMBERED = 500;
const fileSchema = z.object({ operations: z.array(operationSchema.extend({ requestDigest: z.string().optional() })) });

/** Finished operations, newest first. A record holds only its last operation, and is gone after a delete. */
export class RecentOperations {
  private readonly oneAtATime = pLimit(1);

  private constructor(
    private readonly path: string,
    public operations: readonly StoredOperation[],
  ) {}

  static async open(path: string, log: Logger): Promise<RecentOperations> {
    const loss = "Earlier operations and their request ids are forgotten.";
    const stored = await readOrSetAside(path, fileSchema, loss, log);
    return new RecentOperations(path, stored?.operations ?? []);
  }

  add(operation: StoredOperation): Promise<void> {
    this.operations = [operation, ...this.operations.filter(({ id }) => id !== operation.id)].slice(0, REMEMBERED);
    return this.oneAtATime(() => writeDocument(this.path, { operations: this.operations }));
  }
}
