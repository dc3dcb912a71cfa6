// Where the daemon's own nats-server listens, and how a client finds and trusts it.
import { createPrivateKey, createPublicKey, type KeyObject, X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { type Config, failure, fileFault, freePort, isPortFree, LOOPBACK, sleep } from "@quorate/sdk/internal";

type Settings = NonNullable<Config["nats"]>;
type Tls = NonNullable<Settings["tls"]>;

export interface Listener {
  readonly listen: string;
  readonly tls?: Tls;
  readonly url: string;
  readonly caFile?: string;
}

const badTls = (cause: string): Error => failure("bad-config", cause, "Correct `nats.tls` in config.yaml.");

/** The previous daemon's nats-server may take a moment to release the port. */
async function becomesFree(port: number): Promise<boolean> {
  for (let tries = 0; tries < 60; tries++) {
    if (await isPortFree(port)) return true;
    await sleep(50);
  }
  return false;
}

async function readPem<T>(path: string, what: string, parse: (pem: string) => T): Promise<T> {
  try {
    return parse(await readFile(path, "utf8"));
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).syscall ? fileFault(error) : "it holds none in PEM";
    throw badTls(`Cannot read ${what} from ${path}: ${cause}`);
  }
}

/** The host name and CA for clients. Even local clients verify the certificate, so the name must be in it. */
async function identityOf(tls: Tls, listening: string): Promise<{ host: string; caFile?: string }> {
  const certificate = await readPem(tls.certFile, "a certificate", (pem) => new X509Certificate(pem));
  const key = await readPem(tls.keyFile, "an unencrypted key", createPrivateKey);
  const bytesOf = (publicKey: KeyObject): Buffer => publicKey.export({ type: "spki", format: "der" });
  if (!bytesOf(createPublicKey(key)).equals(bytesOf(certificate.publicKey)))
    throw badTls(`${tls.keyFile} is not the key of the first certificate in ${tls.certFile}`);
  const names = [...(certificate.subjectAltName ?? "").matchAll(/(?:DNS|IP Address):([\w.*-]+)(?=,|$)/g)].map(
    ([, name = ""]) => name,
  );
  const covers = (host: string): boolean =>
    names.includes(host) || (!isIP(host) && names.includes(host.replace(/^[^.]+/, "*")));
  const candidates = tls.host ? [tls.host] : [listening, hostname(), ...names.filter((name) => !name.startsWith("*"))];
  const host = candidates.find(covers);
  if (!host)
    throw badTls(`${tls.certFile} is for ${names.join(", ") || "no name"}, and \`nats.tls.host\` must be one of them`);
  return { host, caFile: tls.caFile ?? (certificate.issuer === certificate.subject ? tls.certFile : undefined) };
}

/** Without `nats.listen`, keeps the previous daemon's port if it is free, so that scripts can keep their address. */
export async function listenerFor({ listen, tls }: Settings, lastPort: number | undefined): Promise<Listener> {
  const wanted = listen?.port ?? lastPort;
  const kept = wanted !== undefined && ((await becomesFree(wanted)) || listen);
  const [address, port] = [listen?.host ?? LOOPBACK, kept ? wanted : await freePort()];
  if (!tls) return { listen: `${address}:${port}`, url: `nats://${address}:${port}` };
  const { host, caFile } = await identityOf(tls, address);
  return { listen: `${address}:${port}`, tls, url: `tls://${host}:${port}`, caFile };
}
