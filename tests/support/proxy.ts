// A proxy to a server on loopback that adds latency and jitter, and can cut the connection.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Random } from "../../runtime/common/hash.ts";

/**
 * Each way, data waits half of `roundTripMs` and up to `jitterMs` more, in order, as over TCP.
 */
export async function startProxy(port, { roundTripMs = 0, jitterMs = 0, downBitsPerSecond = Infinity } = {}) {
  const random = new Random(1, "jitter");
  const sockets = new Set();
  let cutUntil = 0;

  function relay(from, to, way) {
    const queue = [];
    let freeAt = 0;
    let timer;
    const drain = () => {
      clearTimeout(timer);
      const waitMs = () => Math.max(queue[0].at, cutUntil) - performance.now();
      while (queue.length > 0 && waitMs() <= 0) queue.shift().act();
      if (queue.length > 0) timer = setTimeout(drain, waitMs()).unref();
    };
    const later = (act, bytes = 0) => {
      freeAt = Math.max(freeAt, performance.now()) + (way === "down" ? (8000 * bytes) / downBitsPerSecond : 0);
      queue.push({ act, at: freeAt + roundTripMs / 2 + random.between(0, jitterMs) });
      drain();
    };
    sockets.add(from.setNoDelay(true));
    from.on("data", (data) => {
      for (let at = 0; at < data.length; at += 1448) {
        const segment = data.subarray(at, at + 1448);
        later(() => to.write(segment), segment.length);
      }
    });
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      later(() => to.end());
    });
  }

  const server = createServer((guest) => {
    const host = connect(port, "127.0.0.1");
    relay(guest, host, "up");
    relay(host, guest, "down");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    /** Nothing passes either way, and neither end is told, as when a cable is pulled. Resolves once it is over. */
    cut(milliseconds) {
      cutUntil = performance.now() + milliseconds;
      return new Promise((resolve) => setTimeout(resolve, milliseconds));
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
