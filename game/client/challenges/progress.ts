/** What the player has done in each challenge. It is kept in the browser's settings. */

import { Hash } from "#runtime";
import { LADDER } from "../../lab/ladder.ts";
import type { NamedChallenge } from "../../lab/medals.ts";
import { type Settings, settings } from "../state/settings.ts";

export type Progress = Settings["challenges"][string];

const NOT_BEGUN: Progress = { medal: null, value: null, hints: 0, mod: "" };

/** A medal in someone's own challenge holds only for the version that it was won in. Its wording may change. */
function keyOf({ name, scenario }: NamedChallenge): string {
  if (Object.hasOwn(LADDER, name)) return name;
  const { description: _, challenge, ...flown } = scenario;
  return `${name} ${new Hash().text(JSON.stringify([flown, challenge.medals, challenge.best]))}`;
}

export const progressIn = (challenge: NamedChallenge): Progress =>
  settings.current.challenges[keyOf(challenge)] ?? NOT_BEGUN;

/** `change` is also applied to what is stored, which another tab may have added to. */
export function updateProgress(challenge: NamedChallenge, change: (old: Progress) => Partial<Progress>): void {
  const key = keyOf(challenge);
  settings.update(({ challenges }) => {
    const old = challenges[key] ?? NOT_BEGUN;
    return { challenges: { ...challenges, [key]: { ...old, ...change(old) } } };
  });
}
