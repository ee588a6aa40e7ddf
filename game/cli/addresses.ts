/** Where a server listens, and how to write that in a URL. */
import type { Server } from "node:http";
import { isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { LOOPBACK, listen } from "../server/router.ts";
import { parseWholeNumber } from "./flags.ts";
import { print } from "./terminal.ts";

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

/** Returns the port: the one that `--port` gives, or else the usual one or the nearest that is free. */
export async function listenAsAsked(
  server: Server,
  flag: string | undefined,
  usual: number,
  address?: string,
): Promise<number> {
  if (flag !== undefined) return listen(server, parseWholeNumber("--port", flag, 0, 65_535), false, address);
  const port = await listen(server, usual, true, address);
  if (port !== usual) print(`Port ${usual} is taken, so this is on ${port}.`);
  return port;
}
