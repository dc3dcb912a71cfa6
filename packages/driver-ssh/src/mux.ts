// Puts ssh2 on a connection that `ssh` holds. In "proxy mode", which OpenSSH's PROTOCOL.mux describes, the master's
// socket carries SSH's channel messages with no encryption or padding.
import type { Duplex } from "node:stream";
import ssh2, { type Client } from "ssh2";

/** From OpenSSH's mux.c. */
const MUX = { version: 4, hello: 0x00000001, askProxy: 0x1000000f, isProxy: 0x8000000f } as const;

/** ssh2 has no public way to leave out its handshake. These are the parts of its Protocol class that do it. */
interface Protocol {
  start(): void;
  parse(chunk: Buffer): void;
  _onPayload(payload: Buffer): void;
  _cipher: { allocPacket(length: number): Buffer; encrypt(packet: Buffer): void; free(): void };
}

function message(...numbers: number[]): Buffer {
  const bytes = Buffer.alloc(4 + 4 * numbers.length);
  for (const [index, number] of [4 * numbers.length, ...numbers].entries()) bytes.writeUInt32BE(number, 4 * index);
  return bytes;
}

/** Cuts a stream into its messages, each of which begins with its length. */
function splitter(take: (body: Buffer) => void): (chunk: Buffer) => void {
  let rest: Buffer = Buffer.alloc(0);
  return (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= 4 && rest.length >= 4 + rest.readUInt32BE()) {
      const body = rest.subarray(4, 4 + rest.readUInt32BE());
      rest = rest.subarray(4 + body.length);
      take(body);
    }
  };
}

export function clientOfMaster(sock: Duplex): Promise<Client> {
  return new Promise((resolve, reject) => {
    const client = new ssh2.Client()
      .on("error", (error) => {
        reject(error);
        sock.destroy();
      })
      .once("close", () => reject(new Error("the connection was closed")))
      .connect({ sock, username: "unused", readyTimeout: 0 });
    const protocol = (client as unknown as { _protocol: Protocol })._protocol;
    let isProxy = false;
    protocol.start = () => void sock.write(Buffer.concat([message(MUX.hello, MUX.version), message(MUX.askProxy, 0)]));
    protocol.parse = splitter((body) => {
      // The first byte is the length of the padding.
      if (isProxy) return protocol._onPayload(body.subarray(1));
      if (body.readUInt32BE() === MUX.hello) return;
      isProxy = body.readUInt32BE() === MUX.isProxy;
      if (!isProxy) throw new Error("ssh does not share its connection");
      resolve(client);
    });
    protocol._cipher = {
      allocPacket(length): Buffer {
        const packet = Buffer.alloc(5 + length);
        packet.writeUInt32BE(1 + length);
        return packet;
      },
      encrypt: (packet) => void (sock.writable && sock.write(packet)),
      free: () => undefined,
    };
  });
}
