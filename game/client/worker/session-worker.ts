import type { Engine } from "#runtime";
import type { Credentials } from "../../net/client/connection.ts";
import type { FeedMessage } from "../../server/api.ts";
import { SessionRunner } from "../../session/runner.ts";
import type { SessionEvent } from "../../session/session.ts";

/** The events that the session's worker pushes to the page, as opposed to its replies to calls. */
export type WorkerEvent =
  SessionEvent | Extract<FeedMessage, { type: "zips" }> | { readonly type: "feed"; readonly isConnected: boolean };

const RETRY_MS = 500;

const emit = (event: WorkerEvent, transfer: Transferable[] = []): void => self.postMessage(event, { transfer });

/**
 * Asks over HTTP whether a socket's server is up. Firefox delays each new socket after a failed one, by up to a
 * minute, and does not delay requests.
 */
function isReachable(socketUrl: string): Promise<boolean> {
  return fetch(new URL("/", socketUrl.replace(/^ws/, "http")), { method: "HEAD", cache: "no-store" }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** A session runner that opens its sockets in the worker, so that slow rendering never delays a reload. */
export class SessionWorker extends SessionRunner {
  constructor(engine: Engine) {
    super(engine, emit);
  }

  joinAt(url: string, credentials: Credentials): void {
    this.join({ ...credentials, openSocket: () => new WebSocket(url), isReachable: () => isReachable(url) });
  }

  /** Follows the server's mod feed, and reconnects whenever it closes. */
  followFeed(url: string): void {
    const socket = new WebSocket(url);
    socket.onopen = (): void => emit({ type: "feed", isConnected: true });
    socket.onmessage = ({ data }: MessageEvent<string>): void => {
      const message: FeedMessage = JSON.parse(data);
      if (message.type === "all") this.setMods(message.mods);
      else if (message.type === "changes") this.changeMods(message.changes);
      else emit(message);
    };
    socket.onclose = async (): Promise<void> => {
      emit({ type: "feed", isConnected: false });
      do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      while (!(await isReachable(url)));
      this.followFeed(url);
    };
  }
}
