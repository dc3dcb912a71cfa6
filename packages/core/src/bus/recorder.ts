// Puts in the history each request that changes something, runs a command or hands out a credential.
import {
  endpointOf,
  type HistoryEntry,
  isMapping,
  type Method,
  type Operation,
  problemOf,
  redact,
} from "@quorate/sdk/internal";
import type { ServeStream } from "../api/handlers.ts";
import { nameIn } from "../engine/admission.ts";
import type { Sender } from "../engine/sender.ts";
import type { History } from "../store/history.ts";

type Request = Readonly<Record<string, unknown>>;
type Outcome = Pick<HistoryEntry, "outcome" | "error" | "exitCode">;

/** The admins' requests that change nothing. `cluster.unlock` comes with every `quorate status`. */
const ONLY_LOOKS = /\.(plan|list|unlock)$/;
/** These requests' `name` is no cluster's. */
const ABOUT_THE_DAEMON = /^(user|driver|daemon)\./;
/** An allow-list, so that a field that is added to the protocol cannot leak a secret. */
const HARMLESS = `node nodes user role driver ttlMs credential id snapshot key servers agents version enable disable
  replace only lost removeMembers until wipe plain`.split(/\s+/);

const isRecorded = (method: Method): boolean => !endpointOf(method).forViewers && !ONLY_LOOKS.test(method);

/** Of a command, only the program: any argument may be a password. */
function detailsOf(method: Method, request: Request): HistoryEntry["details"] {
  const fields = [...(ABOUT_THE_DAEMON.test(method) ? ["name"] : []), ...HARMLESS];
  const details = fields.flatMap((field) => (String(request[field] ?? "") === "" ? [] : [[field, request[field]]]));
  if (Array.isArray(request.argv)) details.push(["program", redact(request.argv[0].split(/[\s=]/)[0]).slice(0, 200)]);
  return details.length > 0 ? Object.fromEntries(details) : undefined;
}

function failed(thrown: unknown): Outcome {
  const { refused, code } = problemOf(thrown);
  return { outcome: refused ? "refused" : "failed", error: code };
}

/** A command has an exit code, and an import or a backup has a result for each of its targets. */
function outcomeOf(result: unknown): Outcome {
  const { exitCode, failures = {}, destinations = [] } = (isMapping(result) ? result : {}) as Results;
  const fails = exitCode || Object.keys(failures).length > 0 || destinations.some(({ error }) => error);
  return { outcome: fails ? "failed" : "succeeded", exitCode };
}

interface Results {
  readonly exitCode?: number;
  readonly failures?: object;
  readonly destinations?: readonly { readonly error?: unknown }[];
}

export class Recorder {
  /** How the work ends that a request has just begun on a stream, by the stream's id. */
  private readonly streams = new Map<unknown, Promise<Outcome>>();

  constructor(private readonly history: History) {}

  /** A request with a stream is answered at once, so its outcome is that of the stream's work. */
  watching(serveStream: ServeStream): ServeStream {
    return (id, inbound, work) =>
      serveStream(id, inbound, (stream) => {
        const working = work(stream);
        this.streams.set(id, working.then(outcomeOf, failed));
        return working;
      });
  }

  async record(method: Method, request: Request, { id, user }: Sender, handle: () => unknown): Promise<unknown> {
    if (!isRecorded(method)) return handle();
    const cluster = (!ABOUT_THE_DAEMON.test(method) && nameIn(request)) || undefined;
    const asked = { id, time: new Date().toISOString(), user, action: method, details: detailsOf(method, request) };
    const note = (outcome: Outcome, about = cluster) => this.history.add({ ...asked, cluster: about, ...outcome });
    await note({ outcome: "unknown" });
    try {
      const reply = await handle();
      const { operation } = reply as { operation?: Operation | null };
      const streamed = this.streams.get(request.stream);
      this.streams.delete(request.stream);
      if (streamed) void streamed.then(note);
      else if (!operation || method === "operation.cancel") await note(outcomeOf(reply), operation?.cluster);
      // Of an operation that this request has started, the runner records the outcome.
      else if (operation.id !== id) await note({ outcome: "repeated" });
      return reply;
    } catch (thrown) {
      await note(failed(thrown));
      throw thrown;
    }
  }
}
