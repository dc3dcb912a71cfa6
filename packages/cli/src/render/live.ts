// For a terminal: a row for each node, redrawn as its steps come and go.
import { EventEmitter, once } from "node:events";
import type { ClusterEvent } from "@quorate/sdk/internal";
import { Listr, ListrLogger, type ListrTask, ProcessOutput } from "listr2";
import { describeEvent, type Progress } from "./lines.ts";
import { joined, oneLine, printable, tell } from "./terminal.ts";

const MOST_ROWS = 16;
const OTHERS = "other nodes";

class Row extends EventEmitter {
  /** The latest message of each running step. */
  private readonly running = new Map<string, string>();
  private done = 0;
  private failure: string | undefined;
  private readonly ended = once(this, "end");

  constructor(
    private readonly label: string,
    private readonly total: number | undefined,
  ) {
    super();
  }

  take({ type, step, message }: ClusterEvent): void {
    const id = step?.id ?? "";
    if (type === "step.started") this.running.set(id, step?.title ?? "");
    else if (type.endsWith(".progress")) this.running.set(id, step ? `${step.title}: ${message}` : message);
    else this.running.delete(id);
    if (type === "step.succeeded") this.done++;
    if (type === "step.failed") this.failure = `${step?.title} failed`;
    this.emit(this.done === this.total ? "end" : "change");
  }

  task(): ListrTask {
    return {
      title: this.title(),
      task: async (_context, task): Promise<void> => {
        const redraw = (): void => {
          task.title = this.title();
        };
        this.on("change", redraw);
        await this.ended;
        redraw();
        if (this.failure) throw new Error(this.title());
        if (this.done < (this.total ?? 0)) task.skip(this.title());
      },
    };
  }

  private title(): string {
    const count = this.total === undefined ? "" : `${this.done}/${this.total}`.padStart(5);
    return printable(oneLine(joined("  ", this.label, count, this.failure ?? [...this.running.values()].join(", "))));
  }
}

function rowsFor(cluster: string, planned: Readonly<Record<string, number>>): Map<string, Row> {
  const nodes = Object.entries(planned);
  const others = nodes.splice(MOST_ROWS);
  if (others.length > 0) nodes.push([OTHERS, others.reduce((sum, [, steps]) => sum + steps, 0)]);
  const width = Math.max(...nodes.map(([node]) => (node || cluster).length));
  return new Map(nodes.map(([node, steps]) => [node, new Row((node || cluster).padEnd(width), steps)]));
}

/** Draw one list at a time: listr2 takes over standard error, and then restores the `write` that it first saw. */
function draw(rows: readonly Row[]): Promise<unknown> {
  const logger = new ListrLogger({ useIcons: false, processOutput: new ProcessOutput(process.stderr, process.stderr) });
  const options = { concurrent: true, exitOnError: false, registerSignalListeners: false, forceTTY: true } as const;
  const tasks = rows.map((row) => row.task());
  return new Listr(tasks, { ...options, rendererOptions: { logger: logger as never, formatOutput: "truncate" } }).run();
}

export function liveProgress(): Progress {
  let rows = new Map<string, Row>();
  let drawn: Promise<unknown> = Promise.resolve();

  const replace = (next: Map<string, Row>): void => {
    for (const row of rows.values()) row.emit("end");
    rows = next;
    if (next.size > 0) drawn = drawn.then(() => draw([...next.values()]));
  };

  return {
    show(event): void {
      if (event.type === "operation.warning" || event.type === "operation.resumed") {
        replace(new Map());
        drawn = drawn.then(() => tell(describeEvent(event)));
      } else if (event.planned) {
        replace(rowsFor(event.cluster, event.planned));
      } else if (event.step || event.type === "operation.progress") {
        if (rows.size === 0) replace(new Map([["", new Row(event.cluster, undefined)]]));
        (rows.get(event.step?.node ?? "") ?? rows.get(OTHERS))?.take(event);
      }
    },
    async end(): Promise<void> {
      replace(new Map());
      await drawn;
    },
  };
}
