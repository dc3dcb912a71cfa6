// The caller's side of the wire protocol: a `Fleet` that forwards each call to a driver in another process.
import { randomUUID } from "node:crypto";
import { Duplex } from "node:stream";
import { relayCommand } from "../bus/command.ts";
import { StreamEnd } from "../bus/stream.ts";
import type {
  Call,
  Command,
  Endpoint,
  ExecResult,
  ExposeRequest,
  Fleet,
  FleetRequest,
  Machine,
  Power,
  Published,
  PublishRequest,
} from "../driver.ts";
import { type Problem, problemOf } from "../problem.ts";
import { abortable, within } from "../time.ts";
import type { Caller } from "./caller.ts";
import { readProgress } from "./progress.ts";
import {
  type DriverCall,
  driverRoute,
  ifUnsupported,
  type Reply,
  type Request,
  secretPrefix,
  UNKNOWN_FLEET,
} from "./protocol.ts";

/** How long to wait for a cancelled call to end. It could otherwise create a machine after `release` has run. */
const CANCEL_WITHIN_MS = 15_000;
const CHANNELS = ["progress", "stdout", "stderr", "result"];

function socketOf(stream: StreamEnd): Duplex {
  const [input, output] = [stream.writable("stdin"), stream.readable("stdout")];
  const socket = new Duplex({
    allowHalfOpen: false,
    read: () => void output.resume(),
    write: (chunk: Buffer, _encoding, done) => void input.write(chunk, () => done()),
    // Once the driver has closed its side, nothing would acknowledge the end of the input.
    final: (done) => void (output.readableEnded ? done() : stream.end(input).then(() => done())),
    destroy(error, done): void {
      output.resume();
      if (output.readableEnded) stream.close();
      else void stream.end(stream.writable("cancel")).finally(() => stream.close());
      done(error);
    },
  });
  output
    .on("data", (chunk: Buffer) => socket.destroyed || socket.push(chunk) || output.pause())
    .once("end", () => socket.push(null));
  stream.signal.addEventListener("abort", () => (output as Duplex).writableEnded || socket.destroy());
  return socket;
}

/** A request that may hold readonly lists, as the arguments of a `Fleet` do. */
type Sent<T> = { readonly [Key in keyof T]: Sent<T[Key]> };

export class RemoteFleet implements Fleet {
  private readonly id = randomUUID();

  constructor(
    private readonly caller: Caller,
    private readonly request: FleetRequest,
  ) {}

  async check(call: Call): Promise<Problem[]> {
    return (await this.call("check", {}, call)).problems;
  }

  async ensure(machine: string, call: Call): Promise<Machine> {
    return (await this.call("ensure", { machine }, call)).machine;
  }

  async list(call: Call): Promise<Machine[]> {
    return (await this.call("list", {}, call)).machines;
  }

  exec(machine: string, command: Command, call: Call): Promise<ExecResult> {
    return this.call("exec", { machine, argv: command.argv }, call, (stream) =>
      relayCommand(stream, command, call.signal),
    );
  }

  async release(machines: readonly string[] | "all", call: Call): Promise<void> {
    await this.call("release", { machines }, call);
  }

  async expose(request: ExposeRequest, call: Call): Promise<Endpoint> {
    return (await this.call("expose", request, call)).endpoint;
  }

  publish({ ports, registryPort }: PublishRequest, call: Call): Promise<Published> {
    return this.call("publish", { ports, registryPort }, call);
  }

  async inspect({ ports, registryPort }: PublishRequest, call: Call): Promise<string[]> {
    return (await this.call("inspect", { ports, registryPort }, call)).faults;
  }

  async power(machine: string, state: Power, call: Call): Promise<void> {
    await this.call("power", { machine, state }, call);
  }

  async pipeImage(machine: string, image: string, argv: readonly string[], call: Call): Promise<void> {
    await this.call("pipeImage", { machine, image, argv }, call).catch(ifUnsupported);
  }

  async find(call: Call): Promise<string[]> {
    return (await this.call("find", {}, call)).ids;
  }

  connect(machine: string, target: Endpoint, call: Call): Promise<Duplex | undefined> {
    return this.callKeepingStream("connect", { machine, target }, call).then(
      ({ stream }) => socketOf(stream),
      ifUnsupported,
    );
  }

  private async call<M extends DriverCall>(
    method: M,
    request: Sent<Request<M>>,
    call: Call,
    beside?: (stream: StreamEnd) => Promise<void>,
  ): Promise<Reply<M>> {
    const { stream, reply } = await this.callKeepingStream(method, request, call, beside);
    stream.close();
    return reply;
  }

  /** Closes the call's stream only if the call fails. */
  private async callKeepingStream<M extends DriverCall>(
    method: M,
    request: Sent<Request<M>>,
    { signal, progress }: Call,
    beside?: (stream: StreamEnd) => Promise<void>,
  ): Promise<{ stream: StreamEnd; reply: Reply<M> }> {
    signal.throwIfAborted();
    const { caller } = this;
    const id = randomUUID();
    const stream = new StreamEnd(caller.connection, driverRoute(caller.name, id, "caller"), CHANNELS);
    readProgress(stream.readable("progress"), progress);
    const accepted = this.send(method, { ...request, stream: id }).then(() => void stream.watchPeer());
    const result = accepted.then(() => stream.result());
    const relayed = accepted.then(() => beside?.(stream));
    try {
      const [reply] = await abortable(Promise.all([result, relayed]), signal);
      return { stream, reply: caller.checked(method, reply) };
    } catch (error) {
      if (signal.aborted) {
        accepted.then(() => stream.writable("cancel").end()).catch(() => undefined);
        await within(CANCEL_WITHIN_MS, undefined, (waiting) => abortable(result, waiting)).catch(() => undefined);
      }
      stream.close();
      throw signal.aborted ? signal.reason : caller.explain(method, error);
    }
  }

  /** A driver forgets its fleets when it restarts, so on `unknown-fleet` this sends `open` and retries. */
  private async send(method: DriverCall, request: object): Promise<void> {
    const { secrets, folder: _ours, ...fleet } = this.request;
    const names = [...secrets.keys()].filter((name) => name.startsWith(secretPrefix(this.caller.name)));
    const body = {
      ...request,
      fleet: this.id,
      secrets: Object.fromEntries(names.map((name) => [name, secrets.get(name)])),
    };
    await this.caller.send(method, body).catch(async (error: unknown) => {
      if (problemOf(error).code !== UNKNOWN_FLEET) throw error;
      await this.caller.send("open", { ...fleet, fleet: this.id });
      await this.caller.send(method, body);
    });
  }
}
