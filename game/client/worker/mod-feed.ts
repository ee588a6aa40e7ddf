/** The page's end of the link. It lives in the worker, so that a slow frame never delays a reload. */
import type { LinkMessage, ModChange } from "../../../runtime/host/link-protocol.ts";

const RETRY_MS = 500;

export interface FeedListener {
  /** @param areSaves False for the mods that were there from the start. */
  onChanges(changes: readonly ModChange[], areSaves: boolean): void;
  onConnected(connected: boolean): void;
}

/** Follows the server for good. After a break, whatever changed meanwhile arrives as if it had just been saved. */
export function followMods(url: string, listener: FeedListener): void {
  const hashes = new Map<string, string>();
  let isFirst = true;

  const changesIn = (message: LinkMessage): readonly ModChange[] => {
    if (message.type === "changes") return message.changes;
    const ids = new Set(message.mods.map(({ source }) => source.id));
    return [
      ...[...hashes.keys()].filter((id) => !ids.has(id)).map((id): ModChange => ({ type: "removed", id })),
      ...message.mods
        .filter(({ source, hash }) => hashes.get(source.id) !== hash)
        .map((mod): ModChange => ({ type: "changed", mod })),
    ];
  };

  const connect = (): void => {
    const socket = new WebSocket(url);
    socket.onopen = (): void => listener.onConnected(true);
    socket.onclose = (): void => {
      listener.onConnected(false);
      setTimeout(connect, RETRY_MS);
    };
    socket.onmessage = ({ data }: MessageEvent<string>): void => {
      const changes = changesIn(JSON.parse(data) as LinkMessage);
      for (const change of changes) {
        if (change.type === "changed") hashes.set(change.mod.source.id, change.mod.hash);
        else if (change.type === "removed") hashes.delete(change.id);
      }
      listener.onChanges(changes, !isFirst);
      isFirst = false;
    };
  };
  connect();
}
