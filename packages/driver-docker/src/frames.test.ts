import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { demultiplex } from "./frames.ts";

test("separates the two outputs wherever the stream is cut", async () => {
  const frame = fc.record({ channel: fc.constantFrom(1, 2), data: fc.uint8Array({ maxLength: 40 }) });
  const property = fc.asyncProperty(fc.array(frame), fc.integer({ min: 1, max: 30 }), async (frames, size) => {
    const wire = Buffer.concat(
      frames.flatMap(({ channel, data }) => [Buffer.from([channel, 0, 0, 0, 0, 0, 0, data.length]), data]),
    );
    const chunks = Array.from({ length: Math.ceil(wire.length / size) }, (_, index) =>
      wire.subarray(index * size, (index + 1) * size),
    );
    const sinks = [new PassThrough(), new PassThrough()];
    await demultiplex(chunks, ...sinks);
    const expected = [1, 2].map((wanted) =>
      Buffer.concat(frames.filter(({ channel }) => channel === wanted).map(({ data }) => data)),
    );
    expect(await Promise.all(sinks.map((sink) => buffer(sink.end())))).toEqual(expected);
  });
  await fc.assert(property, { seed: 1 });
});
