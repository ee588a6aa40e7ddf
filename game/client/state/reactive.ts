/** How the page's stores tell its components of a change. */

import { effect, signal } from "@preact/signals";

/**
 * Backs each of these fields with a signal. A component or an effect that reads the field runs again when the field
 * is assigned, so the field's value must be replaced and never changed in place.
 */
export function makeReactive<Store extends object>(store: Store, ...fields: (keyof Store)[]): void {
  for (const field of fields) {
    const cell = signal(store[field]);
    const set = (value: Store[keyof Store]): void => {
      cell.value = value;
    };
    Object.defineProperty(store, field, { enumerable: true, get: () => cell.value, set });
  }
}

/** Resolves once a condition on reactive state holds. */
export async function when(condition: () => boolean): Promise<void> {
  let stop = (): void => {};
  await new Promise<void>((resolve) => {
    stop = effect(() => {
      if (condition()) resolve();
    });
  });
  stop();
}
