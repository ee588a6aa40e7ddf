/** The followed rocket or pilot: its memory, what it commands, and graphs of its ops and whatever its mod plots. */

import type { VNode } from "preact";
import { PRESSES } from "#runtime";
import type { PilotTelemetry, Telemetry } from "../../session/frame.ts";
import { type Flight, flight } from "../state/flight.ts";
import { following, nameOfFollowed, pickable } from "../state/following.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { shortNumber } from "../ui/format.ts";
import { Graph } from "./graph.tsx";

const LONGEST_WINDOW_SECONDS = 15;
const COLORS = { commanded: "#e8a05a", achieved: "#56b4e9", health: "#6fe3a5", ops: "#b392f0", plot: "#7ee7c0" };

function Memory({ recorded: { memory } }: { recorded: Flight }): VNode {
  return (
    <table class="memory">
      {(["state", "shared"] as const).map((owner) =>
        memory?.[owner].map(([name, value]) => (
          <tr>
            <th>
              {owner}.{name}
            </th>
            <td>
              <div>{value}</div>
            </td>
          </tr>
        )),
      )}
    </table>
  );
}

/** Each row is named as the pilot's code names it. */
function PilotControls({ telemetry: { input, readyIn } }: { telemetry: PilotTelemetry }): VNode {
  const pair = (x: number, y: number): string => `vec(${Number(x.toFixed(2))}, ${Number(y.toFixed(2))})`;
  const presses = PRESSES.filter((press) => Number.isFinite(readyIn[press])).map((press) => {
    const wait = readyIn[press] > 0 ? `in ${readyIn[press].toFixed(2)} s` : "ready";
    return [press, input[press] ? `${wait}, pressed` : wait];
  });
  const rows = [
    ["move", pair(input.moveX, input.moveY)],
    ["aim", pair(Math.round(input.aimX), Math.round(input.aimY))],
    ["trigger", input.trigger ? "held" : "free"],
    ...presses,
  ];
  return <dl class="controls">{rows.map(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>;
}

function doingOf(latest: Telemetry, hasEnded: boolean): string {
  if (latest.kind === "rocket") return hasEnded ? "ended" : latest.command;
  if (hasEnded) return "no longer driving";
  return latest.health > 0 ? "driving" : "dead";
}

function FlightView({ recorded }: { recorded: Flight }): VNode {
  const { first, latest, hasEnded, revision, health, ops, plots } = recorded;
  const { time, speed, seeker } = latest;
  const usualAccel = session.arena?.rules.maxAccel ?? 0;
  const summary = [
    `${time.toFixed(2)} s`,
    `${shortNumber(speed)} u/s`,
    doingOf(latest, hasEnded),
    seeker && `${seeker.beliefs.length} in view`,
    latest.kind === "rocket" && latest.maxAccel !== usualAccel && `agility ${shortNumber(latest.maxAccel)} u/s²`,
  ];
  const from = Math.max(first.time, time - LONGEST_WINDOW_SECONDS);
  const span = { from, to: Math.max(time, from + 1) };
  const accel = (["commanded", "achieved"] as const).map((label) => ({
    label,
    series: recorded[label],
    color: COLORS[label],
  }));
  return (
    <>
      <h2>
        {nameOfFollowed(first.mod)} · {first.mod}
        <Button title="Esc" onPress={() => following.follow(0)}>
          Stop
        </Button>
      </h2>
      <p class="quiet">{summary.filter(Boolean).join(" · ")}</p>
      {latest.kind === "pilot" && <PilotControls telemetry={latest} />}
      <Memory recorded={recorded} />
      {revision > 0 && (
        <div>
          {latest.kind === "rocket" ? (
            <Graph title="Accel" lines={accel} ceiling={2 * usualAccel} {...span} />
          ) : (
            <Graph title="Health" lines={[{ series: health, color: COLORS.health }]} {...span} />
          )}
          <Graph title="Ops" lines={[{ series: ops, color: COLORS.ops }]} {...span} />
          {[...plots].map(([name, series]) => (
            <Graph key={name} title={name} lines={[{ series, color: COLORS.plot }]} {...span} />
          ))}
        </div>
      )}
    </>
  );
}

function advice(): string {
  if (!session.can.inspect) return "Watching a replay runs no mods. Press Look inside to see a rocket's state.";
  const what = pickable.value;
  return session.can.controlTime
    ? `Pause or slow down, and click ${what} to see inside it.`
    : `Follow your shots, or middle-click ${what}, to see inside it.`;
}

export function Inspector(): VNode {
  const recorded = following.id === 0 ? undefined : flight.recorded;
  return (
    <section id="inspector">{recorded ? <FlightView recorded={recorded} /> : <p class="quiet">{advice()}</p>}</section>
  );
}
