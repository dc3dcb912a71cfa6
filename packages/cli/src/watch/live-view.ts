// `status --watch` on a terminal: one screen, drawn again in place.
import { emitKeypressEvents, type Key } from "node:readline";
import { styleText } from "node:util";
import { abortable, type Client, type ClusterStatus, type ReplyOf, sleep } from "@quorate/sdk/internal";
import { EXIT } from "../command.ts";
import { noticeOf, screenOf } from "./screen.ts";
import { Watched } from "./watched.ts";

const REDRAW_EVERY_MS = 1000;
const ANSWER_WITHIN_MS = 3000;
/** The alternate screen, without a cursor or line wrapping. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
const HOME = "\x1b[H";
const CLEAR_LINE = "\x1b[2K";

const { stdin, stdout } = process;

const coloured = (line: string): string =>
  stdout.hasColors()
    ? line
        .replace(/^Problem:|\b(Degraded|Unavailable|Failed)\b/g, (word) => styleText("red", word))
        .replace(/(?<=: | {3})Ready\b/, (word) => styleText("green", word))
    : line;

/** Takes over the terminal, and returns the function that gives it back. That also runs however the process ends. */
function takeTerminal(onKey: (key: Key) => void, onResize: () => void): () => void {
  const leave = (): void => {
    process.off("exit", leave);
    stdout.off("resize", onResize).write(LEAVE);
    if (stdin.isTTY) stdin.setRawMode(false).pause();
  };
  process.on("exit", leave);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(EXIT.interrupted));
  stdout.on("resize", onResize).write(ENTER);
  if (stdin.isTTY) {
    emitKeypressEvents(stdin);
    stdin.setRawMode(true).on("keypress", (_text, key) => onKey(key));
  }
  return leave;
}

/** Shows the cluster named `only`, or else every cluster, until the user quits. */
export async function showLive(
  client: Client,
  only: string | undefined,
  first: ClusterStatus | undefined,
): Promise<void> {
  const quit = new AbortController();
  let views = first ? [new Watched(client, first, first)] : [];
  let heardAt = Date.now();
  let chosen: Watched | undefined;
  // Until the user chooses, the details are those of a cluster that needs attention.
  const shown = (): Watched | undefined =>
    views.find((view) => view === chosen) ??
    views.find(({ summary }) => !/^(Ready|Stopped)$/.test(summary.phase)) ??
    views[0];
  const draw = (): void => {
    const size = { columns: stdout.columns || 80, rows: stdout.rows || 24 };
    // What was last known is not shown, since it may no longer be true.
    const silent = Date.now() - heardAt > ANSWER_WITHIN_MS;
    const lines = silent
      ? noticeOf("Problem: the daemon does not answer.", size, Date.now())
      : screenOf(views, shown(), size, Date.now());
    stdout.write(HOME + lines.map((line) => CLEAR_LINE + coloured(line)).join("\r\n"));
  };
  const update = ({ clusters }: ReplyOf<"cluster.list">): void => {
    const wanted = clusters.filter(({ name }) => only === undefined || name === only);
    for (const view of views) if (!wanted.some(({ id }) => id === view.summary.id)) view.end();
    views = wanted.map((summary) => {
      const view = views.find((each) => each.summary.id === summary.id) ?? new Watched(client, summary);
      view.tick(summary);
      return view;
    });
    heardAt = Date.now();
  };
  const leave = takeTerminal(({ name, ctrl }) => {
    if (ctrl && name === "c") process.exitCode = EXIT.interrupted;
    if (name === "q" || process.exitCode) return quit.abort();
    if (name === "tab") chosen = views.find((_view, at) => views[at - 1] === shown()) ?? views[0];
    draw();
  }, draw);
  try {
    while (!quit.signal.aborted) {
      await abortable(client.probe("cluster.list", {}, ANSWER_WITHIN_MS), quit.signal).then(
        update,
        (error: unknown) => {
          if (client.connection.isClosed()) throw error;
        },
      );
      draw();
      await sleep(REDRAW_EVERY_MS, quit.signal).catch(() => undefined);
    }
  } finally {
    for (const view of views) view.end();
    leave();
  }
}
