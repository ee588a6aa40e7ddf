/** The scoreboard and the kill feed. */

import { untracked, useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { type Arena, type Frame, KILL_FEED_TICKS, type Kill, killsIn } from "../../session/frame.ts";
import { scoreRows } from "../../session/scores.ts";
import { cssColor, PALETTE, seatColors } from "../scene/palette.ts";
import { session } from "../state/session.ts";
import { Row, Table } from "../ui/controls.tsx";
import { useSessionEvent } from "../ui/hooks.ts";
import { RosterList } from "./roster.tsx";

const FEED_LINES = 5;

export function NameTag({ arena, seat, name }: { arena: Arena; seat: number; name?: string }): VNode {
  const color = cssColor(seatColors(arena)[seat] ?? PALETTE.white);
  return <strong style={{ color }}>{name ?? (arena.seats[seat]?.name || "(left)")}</strong>;
}

export function ScoreTable({ arena, frame }: { arena: Arena; frame: Frame }): VNode {
  return (
    <Table headings={["Player", "Frags", "Deaths"]}>
      {scoreRows(arena, frame).map(({ seat, name, frags, deaths }) =>
        seat === undefined ? (
          <Row class="total" cells={[name, frags, deaths]} />
        ) : (
          <Row cells={[<NameTag arena={arena} seat={seat} name={name} />, frags, deaths]} />
        ),
      )}
    </Table>
  );
}

export function Scoreboard(): VNode | null {
  // The table is rendered again when a score changes, and not on every frame.
  useComputed(() => session.frame?.seats.map(({ frags, deaths }) => `${frags} ${deaths}`).join()).value;
  const { arena } = session;
  const frame = untracked(() => session.frame);
  if (!arena || !frame) return null;
  return (
    <section id="scores" class="card">
      <ScoreTable arena={arena} frame={frame} />
      <RosterList />
    </section>
  );
}

function KillLine({ arena, kill: { seat, by, mod } }: { arena: Arena; kill: Kill }): VNode {
  return (
    <p>
      <NameTag arena={arena} seat={by} />
      {by === seat ? (
        <span class="quiet"> fell to their own {mod}</span>
      ) : (
        <>
          <span class="quiet"> got </span>
          <NameTag arena={arena} seat={seat} />
          <span class="quiet"> with </span>
          {mod}
        </>
      )}
    </p>
  );
}

export function KillFeed(): VNode {
  const kills = useSignal<readonly Kill[]>([]);
  useSessionEvent("arena", () => {
    kills.value = [];
  });
  useSessionEvent("seeked", (event) => {
    kills.value = event.kills;
  });
  useSessionEvent("frame", ({ frame: { effects, tick } }) => {
    // A paused session sends the same tick's frame again after each change.
    const earlier = kills.value.filter((kill) => kill.tick < tick && tick - kill.tick <= KILL_FEED_TICKS);
    const added = killsIn(effects, tick);
    if (added.length > 0 || earlier.length < kills.value.length) kills.value = [...earlier, ...added];
  });
  const { arena } = session;
  return (
    <div id="feed">{arena && kills.value.slice(-FEED_LINES).map((kill) => <KillLine arena={arena} kill={kill} />)}</div>
  );
}
