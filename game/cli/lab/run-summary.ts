/** Prints a short summary of a run, with the figures that show whether a mod got better. */

import { sourceOf } from "#runtime";
import type { DiskStore } from "../../disk/disk-store.ts";
import { sum } from "../../lab/statistics.ts";
import type { FlightRecord } from "../../lab/trials/flight-recorder.ts";
import { describePilotResult } from "../../lab/trials/pilot-result.ts";
import type { Profile } from "../../lab/trials/profile.ts";
import type { Run } from "../../lab/trials/run.ts";
import { printFault } from "../output/faults.ts";
import { oneLine, print, printTable } from "../output/terminal.ts";

const MAX_ROCKET_ROWS = 20;
const MAX_LOG_LINES = 40;
const MAX_PROFILE_ROWS = 15;
/** A call that takes more than this is worth compiling. */
const HEAVY_OPS = 50_000;
const CODE_WIDTH = 70;

const whole = (value: number): string => Math.round(value).toLocaleString("en");

function printFlights(flights: readonly FlightRecord[]): void {
  const rows = flights.slice(0, MAX_ROCKET_ROWS).map(({ rocket, end, victim, approach, damage }) => {
    const miss = approach ? `${approach.distance.toFixed(1)} u` : "-";
    const { index, size, generation } = rocket.fragment;
    const mod = generation > 0 ? `${rocket.mod}, fragment ${index + 1} of ${size}` : rocket.mod;
    return [
      String(rocket.id),
      mod,
      end === "flying" && rocket.isStuck ? "stuck" : end,
      victim ?? "-",
      `${rocket.age.toFixed(2)} s`,
      miss,
      whole(damage),
    ];
  });
  printTable([">Rocket", "Mod", "End", "Victim", ">Time", ">Miss", ">Damage"], rows);
  if (flights.length <= MAX_ROCKET_ROWS) return;
  const counts = new Map<string, number>();
  for (const { end } of flights) counts.set(end, (counts.get(end) ?? 0) + 1);
  print(`… ${flights.length} rockets in all: ${[...counts].map(([end, count]) => `${count} ${end}`).join(", ")}.`);
}

function printProfile({ lines, compilable }: Profile, { mods }: Run, store: DiskStore): void {
  const total = sum(lines.map(({ ops }) => ops));
  const rows = lines.slice(0, MAX_PROFILE_ROWS).map(({ mod, file, line, ops }) => {
    const code = sourceOf(store.find(mod), file)?.split("\n")[line - 1] ?? "";
    return [whole(ops), `${((100 * ops) / total).toFixed(1)}%`, `${file}:${line}`, code.trim().slice(0, CODE_WIDTH)];
  });
  print();
  printTable([">Ops", ">Share", "Line", "Code"], rows);
  if (lines.length > rows.length) print(`… and ${lines.length - rows.length} cheaper lines, which --json has.`);
  for (const { name, file, line, ops, callees } of compilable) {
    const share = `${((100 * ops) / total).toFixed(0)}% of the ops`;
    const others = callees.length > 0 ? `, and ${callees.map((callee) => `${callee}'s`).join(", ")},` : "";
    const advice = `${name} takes ${share}, and would compile as it stands: begin its body${others} with "use fast".`;
    print(`\n${oneLine(`${file}:${line}: ${advice}`)}`, "green");
  }
  const isHeavy = ({ id, usage }: Run["mods"][number]): boolean =>
    !store.find(id).program && Object.values(usage.hooks).some(({ peak }) => peak > HEAVY_OPS);
  if (compilable.length === 0 && mods.some(isHeavy))
    print('\nA loop over numbers takes far fewer ops in a function that begins with "use fast": see docs/compiled.md.');
}

export function printRun(run: Run, store: DiskStore, profile?: Profile): void {
  const { flights, subject, pilot, mods, logs, hash } = run;
  for (const { time, mod, level, text } of logs.slice(0, MAX_LOG_LINES)) {
    print(oneLine(`${time.toFixed(2).padStart(6)} s  ${mod}: ${text}`), level === "log" ? undefined : "yellow");
  }
  if (logs.length > MAX_LOG_LINES) print(`… and ${logs.length - MAX_LOG_LINES} more lines, which --json has.`);
  if (logs.length > 0) print();

  if (flights.length > 0 || !pilot) printFlights(flights);
  if (pilot) {
    if (flights.length > 0) print();
    print(oneLine(`The pilot of ${subject} ${describePilotResult(pilot)}.`), "bold");
  }
  const calls = mods.flatMap(({ id, usage }) =>
    Object.entries(usage.hooks).map(([hook, { calls, ops, peak }]) => [
      id,
      hook,
      whole(calls),
      whole(ops / calls),
      whole(peak),
    ]),
  );
  if (calls.length > 0) {
    print();
    printTable(["Mod", "Hook", ">Calls", ">Mean ops", ">Peak ops"], calls);
  }
  if (profile) printProfile(profile, run, store);
  for (const { id, faults, quarantine, usage } of mods) {
    if (faults.length > 0 || usage.throttledTicks > 0) print();
    for (const fault of faults) printFault(fault, store);
    if (quarantine) print(oneLine(`${id} is quarantined. ${quarantine}`), "red");
    else if (usage.throttledTicks > 0)
      print(
        oneLine(`${id} was throttled in ${usage.throttledTicks} ticks: it wanted more ops than it earns.`),
        "yellow",
      );
  }
  print(`\nHash ${hash}`, "dim");
}
