/** The page's end of the link. It lives in the worker, so that a slow frame never delays a reload. */
import type { LinkMessage } from "../../server/feed-protocol.ts";

const RETRY_MS = 500;

/** Follows the server for good. */
export function followMods(
  url: string,
  onMessage: (message: LinkMessage) => void,
  onConnected: (connected: boolean) => void,
): void {
  const socket = new WebSocket(url);
  socket.onopen = (): void => onConnected(true);
  socket.onmessage = ({ data }: MessageEvent<string>): void => onMessage(JSON.parse(data));
  socket.onclose = (): void => {
    onConnected(false);
    setTimeout(() => followMods(url, onMessage, onConnected), RETRY_MS);
  };
}
