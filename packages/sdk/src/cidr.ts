import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

export type Family = "ipv4" | "ipv6";

export const BITS = { ipv4: 32, ipv6: 128 } as const;

/** Of an address or a range. */
export const familyOf = (text: string): Family => (text.includes(":") ? "ipv6" : "ipv4");

/** The range that holds only this address. */
export const rangeOf = (address: string): string => `${address}/${BITS[familyOf(address)]}`;

export const joinHostPort = (host: string, port: number): string =>
  `${familyOf(host) === "ipv6" ? `[${host}]` : host}:${port}`;

/** Only the plain forms: ipaddr.js alone would also take `10.1/16`, octal and a zone. */
export const isCidr = (text: string): boolean =>
  isIP(text.split("/")[0] ?? "") > 0 && !text.includes("%") && ipaddr.isValidCIDR(text);

export const prefixOf = (cidr: string): number => ipaddr.parseCIDR(cidr)[1];

const hostBitsOf = (cidr: string, prefix = prefixOf(cidr)): bigint => BigInt(BITS[familyOf(cidr)] - prefix);

const hexOf = (address: string): string => Buffer.from(ipaddr.parse(address).toByteArray()).toString("hex");

export const numberOf = (address: string): bigint => BigInt(`0x${hexOf(address)}`);

/** The address `offset` places into the range. */
export function addressIn(cidr: string, offset: number | bigint): string {
  const hex = hexOf(cidr.replace(/\/.*/, ""));
  const start = (BigInt(`0x${hex}`) >> hostBitsOf(cidr)) << hostBitsOf(cidr);
  const bytes = Buffer.from((start + BigInt(offset)).toString(16).padStart(hex.length, "0"), "hex");
  return ipaddr.fromByteArray([...bytes]).toString();
}

export const sizeOf = (cidr: string): number => Number(1n << hostBitsOf(cidr));

/** Ranges of different families never do. */
export function overlaps(a: string, b: string): boolean {
  const [first, firstPrefix] = ipaddr.parseCIDR(a);
  const [second, secondPrefix] = ipaddr.parseCIDR(b);
  return first.kind() === second.kind() && first.match(second, Math.min(firstPrefix, secondPrefix));
}

/** Splits the range into subnets with this prefix length, in order. */
export function* blocksOf(cidr: string, prefix: number): Generator<string> {
  const [block, size] = [1n << hostBitsOf(cidr, prefix), 1n << hostBitsOf(cidr)];
  for (let offset = 0n; offset + block <= size; offset += block) yield `${addressIn(cidr, offset)}/${prefix}`;
}
