/** The followed rocket: its memory, and graphs of its acceleration, its ops and whatever its mod plots. */

import type { VNode } from "preact";
import { type Flight, flight } from "../state/flight.ts";
import { following } from "../state/following.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { shortNumber } from "../ui/format.ts";
import { Graph } from "./graph.tsx";

const LONGEST_WINDOW_SECONDS = 15;
const COLORS = { commanded: "#e8a05a", achieved: "#56b4e9", ops: "#b392f0", plot: "#7ee7c0" };

function Memory({ recorded: { memory } }: { recorded: Flight }): VNode {
  return (
    <table class="memory">
      {(["state", "shared"] as const).map((owner) =>
        memory?.[owner].map(([name, value]) => (
          <tr>
            <th>
              {owner}.{name}
            </th>
            <td>{value}</td>
          </tr>
        )),
      )}
    </table>
  );
}

function FlightView({ recorded }: { recorded: Flight }): VNode {
  const { first, latest, hasEnded, revision, ops, plots } = recorded;
  const { age, speed, command, maxAccel, seeker } = latest;
  const usualAccel = session.arena?.rules.maxAccel ?? 0;
  const summary = [
    `${age.toFixed(2)} s`,
    `${shortNumber(speed)} u/s`,
    hasEnded ? "ended" : command,
    seeker && `${seeker.beliefs.length} in view`,
    maxAccel !== usualAccel && `agility ${shortNumber(maxAccel)} u/s²`,
  ];
  const from = Math.max(first.age, age - LONGEST_WINDOW_SECONDS);
  const span = { from, to: Math.max(age, from + 1) };
  const accel = (["commanded", "achieved"] as const).map((label) => ({
    label,
    series: recorded[label],
    color: COLORS[label],
  }));
  return (
    <>
      <h2>
        Rocket {first.rocket} · {first.mod}
        <Button title="Esc" onPress={() => following.follow(0)}>
          Stop
        </Button>
      </h2>
      <p class="quiet">{summary.filter(Boolean).join(" · ")}</p>
      <Memory recorded={recorded} />
      {revision > 0 && (
        <div>
          <Graph title="Accel" lines={accel} ceiling={2 * usualAccel} {...span} />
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
  return session.can.controlTime
    ? "Pause or slow down, and click a rocket to see inside it."
    : "Follow your shots, or middle-click a rocket, to see inside it.";
}

export function Inspector(): VNode {
  const recorded = following.rocket === 0 ? undefined : flight.recorded;
  return (
    <section id="inspector">{recorded ? <FlightView recorded={recorded} /> : <p class="quiet">{advice()}</p>}</section>
  );
}
