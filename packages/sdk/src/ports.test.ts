import { createSocket } from "node:dgram";
import { once } from "node:events";
import { expect, test } from "vitest";
import { freePort, isPortInUse } from "./ports.ts";

test("gives no port twice, though none has been taken yet", async () => {
  const ports = new Set();
  for (let count = 0; count < 500; count++) ports.add(await freePort());
  expect(ports.size).toBe(500);
});

test("finds a UDP port in use, which is still free for TCP", async () => {
  const port = await freePort();
  const socket = createSocket("udp4").bind(port, "127.0.0.1");
  await once(socket, "listening");
  const found = [await isPortInUse(port, "udp"), await isPortInUse(port)];
  socket.close();
  expect(found).toEqual([true, false]);
});
