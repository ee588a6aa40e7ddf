/** Subscriptions that last for as long as a component is shown. Each calls the handler of the latest render. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { type Listener, type PageEvent, session } from "../state/session.ts";

function useSubscription<Event>(
  subscribe: (listener: (event: Event) => void) => () => void,
  handle: (event: Event) => void,
): void {
  const latest = useRef(handle);
  latest.current = handle;
  // A passive effect would wait for the next frame, and miss the events before it.
  useLayoutEffect(() => subscribe((event) => latest.current(event)), []);
}

export function useSessionEvent<Type extends PageEvent["type"]>(type: Type, handle: Listener<Type>): void {
  useSubscription((listener) => session.on(type, listener), handle);
}

/** The handler hears of the event before any element does. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  handle: (event: WindowEventMap[Type]) => void,
): void {
  useSubscription((listener) => {
    window.addEventListener(type, listener, { capture: true });
    return () => window.removeEventListener(type, listener, { capture: true });
  }, handle);
}

export function useInterval(milliseconds: number, handle: () => void): void {
  useSubscription<void>((listener) => {
    const timer = setInterval(listener, milliseconds);
    return () => clearInterval(timer);
  }, handle);
}
