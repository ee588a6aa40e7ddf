/** The output of `rocketthink run --json`. Programs depend on it: add fields, but never change an existing field. */
import { type FlightRecord, trackRows } from "../trials/flight-recorder.ts";
import type { Profile } from "../trials/profile.ts";
import type { Run } from "../trials/run.ts";

const RUN_FORMAT = 1;

function rocketJson(flight: FlightRecord): string {
  const { rocket, end, victim, approach, damage, effort } = flight;
  const figures = { time: rocket.age, missDistance: approach?.distance ?? null, damage, effort };
  return JSON.stringify({
    mod: rocket.mod,
    end,
    victim,
    ...figures,
    position: [rocket.x, rocket.y],
    track: trackRows(flight),
  });
}

/** Yields the JSON in pieces, because the tracks of a big run exceed the maximum length of a string. */
export function* runJson({ hash, flights, pilot, mods, logs }: Run, profile?: Profile): Generator<string> {
  yield `{"format":${RUN_FORMAT},"hash":"${hash}","rockets":[`;
  for (const [index, flight] of flights.entries()) yield (index ? "," : "") + rocketJson(flight);
  const rest = {
    pilot,
    mods: mods.map(({ id, status, usage: { ops, hooks, throttledTicks } }) => ({
      id,
      status,
      ops,
      hooks,
      throttledTicks,
    })),
    faults: mods
      .flatMap(({ faults }) => faults)
      .map(({ frame: _, ...fault }) => fault)
      .sort((a, b) => a.time - b.time),
    logs,
    profile: profile?.lines,
    compilable: profile?.compilable,
  };
  yield `],${JSON.stringify(rest).slice(1)}`;
}
