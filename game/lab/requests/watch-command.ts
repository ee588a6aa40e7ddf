/** Words the command that shows one duel of a fight. */

import type { ParamValues } from "#runtime";
import type { DuelHeading } from "../fights/pairs.ts";

/** An entrant as a command names it. Its params are those that `--param` gave it. */
export interface NamedEntrant {
  readonly name: string;
  readonly preset?: string | undefined;
  readonly params?: ParamValues | undefined;
}

/** Double quotes work in every shell, so they are preferred. A name may be a stranger's, and must never run as code. */
function quoted(word: string): string {
  if (/^[\w./:=+-]+$/.test(word)) return word;
  return /["$`!%\p{Cc}]|\\\\|\\$/u.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

const argumentOf = ({ name, preset }: NamedEntrant): string => (preset === undefined ? name : `${name}:${preset}`);

/** @param seats The duel's fighters, in order. */
export function watchCommand(
  { ruleset, seed }: DuelHeading,
  mapName: string,
  seats: readonly NamedEntrant[],
  { pilot, modsFolder }: { readonly pilot: NamedEntrant | undefined; readonly modsFolder: string | undefined },
): string {
  const params: ParamValues = Object.assign({}, ...[...seats, pilot].map((entrant) => entrant?.params));
  const words = [
    ...seats.map(argumentOf),
    ...(pilot ? ["--pilot", argumentOf(pilot)] : []),
    ...Object.entries(params).flatMap((entry) => ["--param", entry.join("=")]),
    ...(modsFolder === undefined ? [] : ["--mods", modsFolder]),
    ...(ruleset === "classic" ? [] : ["--ruleset", ruleset]),
    ...["--map", mapName, "--seed", String(seed), "--watch"],
  ];
  return `rocketthink fight ${words.map(quoted).join(" ")}`;
}
