// Gives a node that joins the images that were loaded before it did. They come from the other nodes.
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { type Call, CTR, failure, fatalLine, messageOf, NOTE_IMAGES, within } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { type LoadedImage, latestLoads } from "../cluster/loaded-images.ts";
import { namesOf, nodesIn } from "../cluster/record-access.ts";
import type { StepCall } from "../session/action.ts";
import { MACHINES_AT_ONCE, type Session } from "../session/session.ts";
import { exec, readIfThere, script } from "../session/shell.ts";
import { IMPORT_IMAGES } from "./import-archive.ts";

const NOTE = "/var/lib/quorate/loaded-images";
const READ_WITHIN_MS = 20_000;
/** For all images. It is below the step's own deadline, which would fail the operation. */
const COPY_WITHIN_MS = 15 * 60_000;
const MOST_SOURCES = 3;

/** Read once for an operation, however many nodes join. */
const loadsBySession = new WeakMap<Session, Promise<LoadedImage[]>>();

async function loadsOn(session: Session, nodes: readonly string[], call: Call): Promise<LoadedImage[]> {
  const running = nodes.filter((node) => session.isRunning(node));
  const noteOf = (node: string): Promise<string> =>
    within(READ_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
      readIfThere(session, node, NOTE, { ...call, signal }),
    ).catch(() => "");
  return latestLoads(await pLimit(MACHINES_AT_ONCE).map(running, async (node) => [node, await noteOf(node)] as const));
}

/** The archive passes through the daemon, and is stored nowhere. */
async function transfer(session: Session, image: string, from: string, to: string, call: Call): Promise<void> {
  const [archive, stderr] = [new PassThrough(), new PassThrough()];
  const { argv } = script("", `${CTR}ctr images export -- - "$1"`, image);
  const exported = async (): Promise<void> => {
    const running = session.fleet.exec(from, { argv, stdout: archive, stderr }, call).finally(() => stderr.end());
    const [{ exitCode }, said] = await Promise.all([running, text(stderr)]);
    if (exitCode !== 0) throw failure("command-failed", `Exporting failed on ${from}: ${fatalLine(said)}`);
    archive.end();
  };
  const importing = { purpose: "Importing", argv: IMPORT_IMAGES, input: archive };
  // The import may end before the archive's last padding.
  await Promise.all([exported(), exec(session, to, importing, call).then(() => archive.resume())]);
}

async function copyImage(session: Session, image: LoadedImage, to: string, call: Call): Promise<void> {
  const sources = image.holders.filter((node) => node !== to && session.isRunning(node)).slice(0, MOST_SOURCES);
  let cause: unknown = new Error("no node that has it runs");
  for (const from of sources) {
    call.signal.throwIfAborted();
    const stop = new AbortController();
    try {
      await transfer(session, image.name, from, to, { ...call, signal: AbortSignal.any([call.signal, stop.signal]) });
      await exec(session, to, script("Noting the image", NOTE_IMAGES, String(image.loadedAt), image.name), call);
      return;
    } catch (error) {
      // The other end would wait for ever.
      stop.abort(error);
      cause = error;
    }
  }
  throw cause;
}

/** Warns of an image that it cannot copy, since a node without it is better than no node. */
export async function copyLoadedImages(session: Session, node: string, call: StepCall): Promise<void> {
  const loads = loadsBySession.get(session) ?? loadsOn(session, namesOf(nodesIn(session.record)), call);
  loadsBySession.set(session, loads);
  // The machine may have some already, after a crash or in a recovery.
  const own = await loadsOn(session, [node], call);
  const images = (await loads).filter(
    ({ name, loadedAt }) => !own.some((had) => had.name === name && had.loadedAt >= loadedAt),
  );
  await within(COPY_WITHIN_MS * session.timeoutScale, call.signal, async (signal) => {
    for (const image of images) {
      call.progress(`copying ${image.name}`);
      await copyImage(session, image, node, { ...call, signal }).catch((error: unknown) => {
        call.signal.throwIfAborted();
        const again = `quorate image load ${session.record.name} ${image.name}`;
        call.warn(`${node} did not get ${image.name}: ${messageOf(error)}. If you still need it, run \`${again}\`.`);
      });
    }
  });
}
