/** Makes a match's streams of random numbers from its seed. */

import { KeyedRandom, Random } from "#runtime";
import { type MatchSetup, modsUsedBy } from "./setup.ts";

export function randomFor({ seed, rules }: Pick<MatchSetup, "seed" | "rules">, stream: string): Random {
  return rules.keyedRandom ? new KeyedRandom(seed, stream) : new Random(seed, stream);
}

/**
 * The name of the stream behind a mod's `Math.random`. Mods that shared a stream could foresee each other, so where
 * that matters a mod's stream is named by its seat, which a copy of the mod under another id can take too.
 */
export function streamOfMod({ randomStream, rules, seats }: MatchSetup, id: string): string {
  if (randomStream === undefined) return id;
  if (!rules.keyedRandom && seats.every(({ control }) => control.type !== "pilot")) return randomStream;
  const places = seats.map(({ control }) => modsUsedBy(control).indexOf(id));
  const seat = places.findIndex((place) => place >= 0);
  return seat < 0 ? id : `/${randomStream}/${seat}/${places[seat]}`;
}
