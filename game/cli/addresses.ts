/** Where a server can be reached, written as in a URL. */
import { isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { LOOPBACK } from "./server.ts";

export const EVERY_ADDRESS = "0.0.0.0";

const isWildcard = (address: string): boolean => address === EVERY_ADDRESS || address === "::";
const isLoopback = (address: string): boolean => address.startsWith("127.") || address === "::1";
const inUrl = (address: string): string => (isIPv6(address) ? `[${address}]` : address);

/** For a browser on this computer. */
export function ownAddress(bound: string): string {
  return isWildcard(bound) ? LOOPBACK : inUrl(bound);
}

/** For other computers. There is one for each network, and none when the server is on no network. */
export function guestAddresses(bound: string): string[] {
  if (!isWildcard(bound)) return isLoopback(bound) ? [] : [inUrl(bound)];
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === "IPv4" && !internal)
    .map(({ address }) => address);
}
