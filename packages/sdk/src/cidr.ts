import { isIPv4 } from "node:net";
import ipaddr from "ipaddr.js";

const toNumber = (address: ipaddr.IPv4): number => Buffer.from(address.toByteArray()).readUInt32BE();

function toAddress(value: number): string {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes.join(".");
}

/** Only the plain dotted form: ipaddr.js alone would also take `10.1/16` and octal. */
export const isCidr = (text: string): boolean => isIPv4(text.split("/")[0] ?? "") && ipaddr.IPv4.isValidCIDR(text);

export const prefixOf = (cidr: string): number => ipaddr.IPv4.parseCIDR(cidr)[1];

/** The address `offset` places into the range. */
export const addressIn = (cidr: string, offset: number): string =>
  toAddress(toNumber(ipaddr.IPv4.networkAddressFromCIDR(cidr)) + offset);

export const sizeOf = (cidr: string): number => 2 ** (32 - prefixOf(cidr));

export function overlaps(a: string, b: string): boolean {
  const [first, firstPrefix] = ipaddr.IPv4.parseCIDR(a);
  const [second, secondPrefix] = ipaddr.IPv4.parseCIDR(b);
  return first.match(second, Math.min(firstPrefix, secondPrefix));
}

/** Splits the range into subnets with this prefix length, in order. */
export function* blocksOf(cidr: string, prefix: number): Generator<string> {
  const block = 2 ** (32 - prefix);
  for (let offset = 0; offset + block <= sizeOf(cidr); offset += block) yield `${addressIn(cidr, offset)}/${prefix}`;
}
