/** How a match came out. The end screen and the end of a replay both show this. */

import { useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { describeProblem } from "#runtime";
import type { ReplayRecord, ReplayResult } from "../../replay/summary.ts";
import type { Arena, Frame, ReplayMode } from "../../session/frame.ts";
import { session } from "../state/session.ts";
import { Button, Row, Table } from "../ui/controls.tsx";
import { formatClock } from "../ui/format.ts";
import { ScoreTable } from "./scoreboard.tsx";

type Result = Omit<ReplayResult, "isFromTracks">;

export function verdictOf({ ending, winner, isDraw }: Result, own?: Arena["seats"][number]): string {
  const how = ending === "fault" ? " by a fault" : "";
  if (isDraw) return `A draw${how}`;
  // The tracks of a replay show that a fault stopped a duel, and not whose the fault was.
  if (winner === null && ending === "fault") return "A fault ended the duel";
  if (winner === null) return ending === "unfinished" ? "The recording ends before the match does" : "The end";
  if (winner !== own?.team) return `${winner} wins${how}`;
  return own.team === own.name ? "You win" : "Your team wins";
}

function hitRateOf({ shots, hits, possibleHits = 0 }: ReplayRecord): string {
  const [least, most] = [hits, hits + possibleHits].map((count) => `${Math.round((100 * count) / shots)}%`);
  if (shots === 0) return "-";
  return least === most ? `${least}` : `${least} to ${most}`;
}

export function ResultDetails({ result, arena, frame }: { result: Result; arena: Arena; frame: Frame }): VNode {
  return (
    <div class="scroll result">
      {result.faults.map((fault, index) => {
        const isDecisive = index === 0 && result.ending === "fault";
        return (
          <p class={isDecisive ? "bad" : "warning"}>
            <strong>
              {fault.mod} faulted at {formatClock(fault.time, 2)}
              {isDecisive && ", which loses a duel whatever the score"}.
            </strong>{" "}
            {describeProblem(fault)}
          </p>
        );
      })}
      <div class="columns">
        <ScoreTable arena={arena} frame={frame} />
        <Table headings={["Mod", "Shots", "Hit rate", "Frags", "Downed"]}>
          {result.mods.map((record) => (
            <Row cells={[record.mod, record.shots, hitRateOf(record), record.kills, record.downed ?? "-"]} />
          ))}
        </Table>
      </div>
    </div>
  );
}

/** Shown while a replay is at its last tick. */
export function ReplayResultCard({ mode }: { mode: ReplayMode }): VNode | null {
  const frame = useComputed(() => {
    const { frame, arena } = session;
    return arena?.mode.type === "replay" && frame && frame.tick >= arena.mode.ticks ? frame : undefined;
  }).value;
  const isHidden = useSignal(false);
  useLayoutEffect(() => {
    isHidden.value = false;
  }, [frame === undefined, mode]);
  const { arena } = session;
  if (!arena || !frame || isHidden.value) return null;
  const { result } = mode;
  return (
    <section id="replay-result" class="card">
      <header>
        <h2>{verdictOf(result)}</h2>
        <Button
          onPress={() => {
            isHidden.value = true;
          }}
        >
          Hide
        </Button>
      </header>
      <ResultDetails result={result} arena={arena} frame={frame} />
      {result.isFromTracks && (
        <p class="quiet">This replay does not record faults, or hits by a blast. Look inside finds them.</p>
      )}
    </section>
  );
}
