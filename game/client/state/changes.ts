/** The page's stores announce every change here, and each view then redraws whatever differs. */

const listeners: (() => void)[] = [];

/** Calls the listener now, and after every change. */
export function onChange(listener: () => void): void {
  listeners.push(listener);
  listener();
}

export function notifyChange(): void {
  for (const listener of listeners) listener();
}
