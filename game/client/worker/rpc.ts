/** Remote procedure calls (RPC) from the page into a worker. */

import { type BirpcReturn, createBirpc, type EventOptions } from "birpc";
import { describeError, FieldError, InputError } from "#runtime";

/** All workers run the same script, so that it is downloaded once. A worker's name picks its job. */
export type WorkerName = "session" | "refly" | "measuring" | "lab" | "league" | "packs";

export function connect<Api extends object>(worker: Worker, options: EventOptions<Api> = {}): BirpcReturn<Api> {
  return createBirpc<Api>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (receive) => worker.addEventListener("message", ({ data }) => receive(data)),
      timeout: -1,
      ...options,
    },
  );
}

/** Answers calls with the methods of `api`. Calls that come before `api` is ready wait, in order. */
export function expose(api: Promise<object>): void {
  const run = async (name: string, args: unknown[]): Promise<unknown> => {
    const target = await api;
    try {
      return await Reflect.get(target, name).apply(target, args);
    } catch (error) {
      // Anything but an InputError is a bug, which the page shows as a crash. The caller receives only a message, so
      // the message has to describe the whole error.
      const isBadInput = error instanceof InputError || error instanceof FieldError;
      if (!isBadInput) self.reportError(error);
      throw new Error(describeError(error));
    }
  };
  createBirpc(
    {},
    {
      post: (message) => self.postMessage(message),
      on: (receive) => self.addEventListener("message", ({ data }) => receive(data)),
      resolver:
        (name) =>
        (...args) =>
          run(name, args),
    },
  );
}
