// The driver's side of the wire protocol.
import { setMaxListeners } from "node:events";
import type { Duplex } from "node:stream";
import type { NatsConnection } from "nats";
import { runRelayed } from "../bus/command.ts";
import { StreamEnd } from "../bus/stream.ts";
import { describeIssues, parseRequest } from "../bus/wire.ts";
import type { Call, Driver, Fleet } from "../driver.ts";
import { connect } from "../machine/connect.ts";
import { failure, refusal, unknownOutcome } from "../problem.ts";
import { abortable, within } from "../time.ts";
import { describeDriver } from "./description.ts";
import {
  callSchema,
  calls,
  DRIVER_AWAY,
  type DriverCall,
  driverRoute,
  NOT_SUPPORTED,
  type Question,
  questions,
  type Reply,
  type Request,
  UNKNOWN_FLEET,
} from "./protocol.ts";
import { settingsIssues } from "./validate.ts";

/** The least recently used fleets beyond this are forgotten. Their callers open them again. */
const MOST_FLEETS = 200;
const CANCEL_WITHIN_MS = 10_000;

interface Context {
  readonly fleet: Fleet;
  readonly call: Call;
  readonly stream: StreamEnd;
  /** Keeps the stream open after the result, until this settles. */
  linger?: Promise<unknown>;
}

const unsupported = (what: string): never => {
  throw refusal(NOT_SUPPORTED, `The driver has no ${what}`);
};

function carry(socket: Duplex, { stream, call }: Context): Promise<unknown> {
  const output = stream.writable("stdout");
  stream.readable("stdin").pipe(socket);
  socket.on("error", () => undefined).pipe(output, { end: false });
  const ended = new Promise((resolve) => socket.once("end", resolve).once("close", resolve));
  return abortable(
    ended.then(() => stream.end(output)),
    call.signal,
  )
    .catch(() => undefined)
    .finally(() => socket.destroy());
}

const CALLS: { [M in DriverCall]: (request: Request<M>, context: Context) => Promise<unknown> } = {
  check: async (_request, { fleet, call }) => ({ problems: await fleet.check(call) }),
  ensure: async ({ machine }, { fleet, call }) => ({ machine: await fleet.ensure(machine, call) }),
  list: async (_request, { fleet, call }) => ({ machines: await fleet.list(call) }),
  exec: ({ machine, argv }, { fleet, call, stream }) =>
    runRelayed(stream, (streams) => fleet.exec(machine, { argv, ...streams }, call)),
  release: ({ machines }, { fleet, call }) => fleet.release(machines, call),
  async connect({ machine, target }, context) {
    context.linger = carry(await connect(context.fleet, machine, target, context.call), context);
  },
  expose: async (request, { fleet, call }) => ({
    endpoint: (await fleet.expose?.(request, call)) ?? unsupported("expose"),
  }),
  publish: (request, { fleet, call }) => fleet.publish?.(request, call) ?? unsupported("publish"),
  inspect: async (request, { fleet, call }) => ({
    faults: (await fleet.inspect?.(request, call)) ?? unsupported("inspect"),
  }),
  power: ({ machine, state }, { fleet, call }) => fleet.power?.(machine, state, call) ?? unsupported("power"),
  pipeImage: ({ machine, image, argv }, { fleet, call }) =>
    fleet.pipeImage?.(machine, image, argv, call) ?? unsupported("pipeImage"),
  find: async (_request, { fleet, call }) => ({ ids: (await fleet.find?.(call)) ?? unsupported("find") }),
};

export class DriverServer {
  private readonly fleets = new Map<string, { fleet: Fleet; secrets: Map<string, string> }>();
  private readonly running = new Map<AbortController, Promise<unknown>>();

  private readonly questions: { [M in Question]: (request: Request<M>) => Reply<M> | Promise<Reply<M>> } = {
    describe: () => describeDriver(this.driver),
    validate: (request) => ({ issues: settingsIssues(this.driver, request) }),
    complete: async ({ settings, kubernetesVersion }) => ({
      // The user's settings stay exactly as written, so that applying the same file later shows no change.
      settings: { ...(await this.driver.complete?.(this.parse("settings", settings), kubernetesVersion)), ...settings },
    }),
    patience: async ({ settings }) => ({
      patience: (await this.driver.patience?.(this.parse("settings", settings))) ?? 1,
    }),
    open: (request) => this.open(request),
  };

  constructor(
    private readonly connection: NatsConnection,
    private readonly driver: Driver,
    private readonly folder: string,
  ) {}

  async answer(method: string, json: unknown): Promise<object> {
    if (Object.hasOwn(calls, method)) return this.start(method as DriverCall, json);
    if (!Object.hasOwn(questions, method)) return unsupported(method);
    return this.questions[method as Question](parseRequest(questions[method as Question].request, json) as never);
  }

  async cancelAll(): Promise<void> {
    for (const cancel of this.running.keys())
      cancel.abort(unknownOutcome(DRIVER_AWAY, `The ${this.driver.name} driver is stopping`));
    await within(CANCEL_WITHIN_MS, undefined, (signal) => abortable(Promise.all(this.running.values()), signal)).catch(
      () => undefined,
    );
  }

  private parse(part: "settings" | "machineSettings", value: unknown): Record<string, unknown> {
    const parsed = this.driver[part].safeParse(value);
    if (parsed.success) return parsed.data;
    throw refusal(
      "invalid-spec",
      `The ${this.driver.name} driver refuses its settings: ${describeIssues(parsed.error.issues)}`,
    );
  }

  private open({ fleet: id, settings, machines, ...request }: Request<"open">): Reply<"open"> {
    if (this.fleets.has(id)) return {};
    const secrets = new Map<string, string>();
    const fleet = this.driver.open({
      ...request,
      settings: this.parse("settings", settings),
      machines: machines.map((machine) => ({ ...machine, settings: this.parse("machineSettings", machine.settings) })),
      secrets,
      folder: this.folder,
    });
    this.fleets.set(id, { fleet, secrets });
    for (const oldest of this.fleets.keys()) if (this.fleets.size > MOST_FLEETS) this.fleets.delete(oldest);
    return {};
  }

  private start(method: DriverCall, json: unknown): object {
    const { fleet: id, stream: streamId, secrets } = parseRequest(callSchema, json);
    const request = parseRequest(calls[method].request, json);
    const opened = this.fleets.get(id);
    if (!opened) throw refusal(UNKNOWN_FLEET, "The fleet is not open");
    this.fleets.delete(id);
    this.fleets.set(id, opened);
    for (const [name, value] of Object.entries(secrets)) opened.secrets.set(name, value);

    const stream = new StreamEnd(this.connection, driverRoute(this.driver.name, streamId, "driver"), [
      "stdin",
      "cancel",
    ]);
    const cancel = new AbortController();
    setMaxListeners(0, cancel.signal);
    stream.signal.addEventListener("abort", () => cancel.abort(stream.signal.reason));
    stream
      .readable("cancel")
      .resume()
      .once("end", () => cancel.abort(failure("cancelled", "The call was cancelled")));
    void stream.watchPeer();

    const lines = stream.writable("progress");
    const progress = (message: string): void =>
      void (lines.writableEnded || lines.write(`${message.replaceAll("\n", " ")}\n`));
    const context: Context = { fleet: opened.fleet, call: { signal: cancel.signal, progress }, stream };
    const work = async (): Promise<unknown> => {
      try {
        return await CALLS[method](request as never, context);
      } catch (error) {
        throw cancel.signal.reason ?? error;
      } finally {
        await stream.end(lines);
      }
    };
    const ended = stream
      .sendResult(work())
      .then(() => context.linger)
      .finally(() => {
        this.running.delete(cancel);
        stream.close();
      });
    this.running.set(cancel, ended);
    return {};
  }
}
