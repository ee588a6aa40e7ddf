/** For invariants whose failure is a bug in Rocketthink. Bad input is an InputError instead. */
export function assert(condition: unknown, invariant: string): asserts condition {
  if (!condition) throw new Error(`Assertion failed: ${invariant}`);
}
