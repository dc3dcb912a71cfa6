import type { Writable } from "node:stream";

const HEADER_BYTES = 8;
const STDOUT = 1;

const write = (sink: Writable | undefined, data: Buffer): Promise<void> =>
  new Promise((resolve, reject) =>
    sink ? sink.write(data, (error) => (error ? reject(error) : resolve())) : resolve(),
  );

/** Splits the engine's framed output. Unlike dockerode's `demuxStream`, it waits for a slow reader. */
export async function demultiplex(source: AsyncIterable<Buffer>, stdout?: Writable, stderr?: Writable): Promise<void> {
  let pending: Buffer = Buffer.alloc(0);
  let sink: Writable | undefined;
  let left = 0;
  for await (const chunk of source) {
    pending = pending.length === 0 ? chunk : Buffer.concat([pending, chunk]);
    while (pending.length >= (left === 0 ? HEADER_BYTES : 1)) {
      if (left === 0) {
        sink = pending[0] === STDOUT ? stdout : stderr;
        left = pending.readUInt32BE(4);
        pending = pending.subarray(HEADER_BYTES);
      } else {
        const data = pending.subarray(0, left);
        pending = pending.subarray(data.length);
        left -= data.length;
        await write(sink, data);
      }
    }
  }
}
