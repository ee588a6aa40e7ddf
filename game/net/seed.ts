/** Draws a seed of 53 bits, the most that a number holds. A mod could try every seed of 32, and so undo its noise. */
export function drawSeed(): number {
  const [bits = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return Number(BigInt.asUintN(53, bits));
}
