/** Shows one of a measurement's trials or duels in the arena, where it can be rewound and traced. */

import type { Case } from "../../lab/measuring/test-set.ts";
import { startRange } from "../services/ranges.ts";
import { openReplay } from "../services/replays.ts";
import { session } from "../state/session.ts";
import type { Job, Measurer } from "./measurer.ts";

export function isRepeating({ name, seed, duel }: Case): boolean {
  const { range } = session;
  return !duel && range?.isHeld === true && range.name === name && range.seed === seed;
}

/** A trial repeats until it is asked for again, so that each save can be seen on it. */
export async function watch({ client }: Measurer, { mod, objective, request }: Job, wanted: Case): Promise<void> {
  const { name, seed, duel } = wanted;
  if (duel && "against" in objective) {
    const replay = await client.api.replayOf(request, seed, duel);
    await openReplay(`${mod.source.id} against ${objective.against} on ${name}, seed ${seed}`, replay);
    return session.runner.lookIntoReplay();
  }
  if (isRepeating(wanted)) return session.runner.holdSeed(undefined);
  const named = "scenarios" in objective && objective.scenarios.find((one) => one.name === name);
  if (named) await startRange(named, objective.ruleset ?? named.scenario.ruleset ?? "classic", seed);
}
