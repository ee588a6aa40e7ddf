/** Admits pages that have the link's token and run this version. No other client is sent anything about the match. */

import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import * as v from "valibot";
import { type WebSocket, WebSocketServer } from "ws";
import { type Engine, hashImage } from "#runtime";
import { RULES_FINGERPRINT } from "../../sim/rules.ts";
import {
  CLOSE,
  type Hello,
  helloSchema,
  MAX_GUEST_MESSAGE_BYTES,
  PROTOCOL_VERSION,
  versionSchema,
} from "../protocol.ts";

export interface Tokens {
  readonly guest: string;
  readonly host: string;
}

export type Admit = (socket: WebSocket, hello: Hello, isHost: boolean) => void;

const HELLO_TIMEOUT_MS = 10_000;
/** Beyond this limit the oldest pending socket is dropped, so that idle sockets cannot keep a guest out. */
const MAX_PENDING_HANDSHAKES = 32;
/** How long the peer has to receive the close frame, with its reason, before the socket is destroyed. */
const CLOSE_TIMEOUT_MS = 1000;

/** @param reason Up to 123 bytes, which is all that a close frame holds. */
export function closeSocket(socket: WebSocket, code: number, reason: string): void {
  socket.removeAllListeners("message");
  socket.close(code, reason);
  setTimeout(() => socket.terminate(), CLOSE_TIMEOUT_MS).unref();
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isSameSecret(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

/** Returns the hello, or why it is refused. */
function checkHello(json: unknown, tokens: Tokens, bootImage: string): Hello | string {
  const unreadable = "That was not a Rocketthink hello.";
  if (!v.is(versionSchema, json)) return unreadable;
  if (json.protocol !== PROTOCOL_VERSION)
    return `This page speaks protocol ${json.protocol}, and the host speaks ${PROTOCOL_VERSION}. Reload the page.`;
  const otherVersion = "This page is from another version of Rocketthink. Reload the page.";
  if (json.rules !== RULES_FINGERPRINT) return otherVersion;
  if (!v.is(helloSchema, json)) return unreadable;
  if (json.bootImage !== bootImage) return otherVersion;
  const isInvited = isSameSecret(json.token, tokens.guest) || isSameSecret(json.token, tokens.host);
  return isInvited ? json : "This link is not for this match. Ask the host for the whole of the current one.";
}

/** Returns the handler for HTTP upgrades to a match's socket. */
export function acceptGuests(
  engine: Engine,
  tokens: Tokens,
  admit: Admit,
): (request: IncomingMessage, socket: Duplex, head: Buffer) => void {
  const bootImage = hashImage(engine.bootImage);
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    autoPong: false,
    maxPayload: MAX_GUEST_MESSAGE_BYTES,
  });
  const pending = new Set<WebSocket>();
  const awaitHello = (socket: WebSocket): void => {
    const timer = setTimeout(() => socket.terminate(), HELLO_TIMEOUT_MS).unref();
    const [oldest] = pending.add(socket);
    if (oldest && pending.size > MAX_PENDING_HANDSHAKES) {
      pending.delete(oldest);
      oldest.terminate();
    }
    // After an error, `ws` closes the socket itself, with the right code.
    socket.on("error", () => {});
    socket.on("close", () => pending.delete(socket));
    socket.once("message", (data, isBinary) => {
      clearTimeout(timer);
      pending.delete(socket);
      const hello = checkHello(isBinary ? undefined : parseJson(String(data)), tokens, bootImage);
      if (typeof hello === "string") closeSocket(socket, CLOSE.refused, hello);
      else admit(socket, hello, isSameSecret(hello.token, tokens.host));
    });
  };
  return (request, socket, head) => sockets.handleUpgrade(request, socket, head, awaitHello);
}
