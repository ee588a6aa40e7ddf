/** The scrub bar. A replay always has it. A local match or a range has it while paused or playing its past. */

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { toSeconds } from "../../sim/rules.ts";
import { type Action, keyLabel } from "../state/bindings.ts";
import { pickable } from "../state/following.ts";
import { playback } from "../state/playback.ts";
import { rewind, tickAfterHooks } from "../state/rewind.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button } from "../ui/controls.tsx";
import { formatClock } from "../ui/format.ts";
import { useWindowEvent } from "../ui/hooks.ts";

const MARK_TITLES = {
  launch: "A launch",
  hit: "A hit",
  save: "A save",
  handover: "A change of driver",
  fault: "A fault",
};

type Timeline = NonNullable<typeof rewind.timeline>;

/** The first and the last tick that can be shown. */
interface Span {
  readonly start: number;
  readonly end: number;
}

const keyOf = (action: Action): string => keyLabel(settings.current.keys, action);
const clockAt = (tick: number): string => formatClock(toSeconds(tick), 2);

function Marks({ start, end }: Span): VNode {
  const faults = session.mods
    .flatMap((mod) => mod.faults.filter(({ hook }) => hook))
    .map(({ time }) => ({ type: "fault" as const, tick: tickAfterHooks(time) }));
  const marks = rewind.timeline ? [...rewind.timeline.marks, ...faults] : [];
  return (
    <div class="timeline-marks">
      {marks
        .filter(({ tick }) => tick >= start && tick <= end)
        .map(({ type, tick }) => (
          <Button
            class={type}
            title={MARK_TITLES[type]}
            tabIndex={-1}
            style={{ left: `${(100 * (tick - start)) / Math.max(1, end - start)}%` }}
            onPress={() => rewind.seek(tick)}
          />
        ))}
    </div>
  );
}

function Slider({ start, end }: Span): VNode {
  const slider = useRef<HTMLInputElement>(null);
  const isDragging = useRef(false);
  useWindowEvent("pointerup", () => {
    if (isDragging.current) slider.current?.blur();
    isDragging.current = false;
  });
  const seek = (): unknown => rewind.seek(slider.current?.valueAsNumber ?? end);
  // Running a replay's mods again is too slow to follow a drag.
  const isSlow = session.can.seek && session.can.inspect;
  const tick = session.frame?.tick ?? 0;
  return (
    <input
      ref={slider}
      type="range"
      aria-label="Timeline"
      min={start}
      max={end}
      value={isDragging.current ? undefined : tick}
      onPointerDown={() => {
        isDragging.current = true;
      }}
      onInput={isSlow ? undefined : seek}
      onChange={isSlow ? seek : undefined}
    />
  );
}

const Clock = ({ length }: { length: number | undefined }): VNode => (
  <span class="quiet">
    {clockAt(session.frame?.tick ?? 0)}
    {length !== undefined && ` / ${clockAt(length)}`}
  </span>
);

function adviceFor({ isRewound, isPlayingRecorded, isShortened, start, end }: Timeline): string {
  const shortened = isShortened
    ? ` The mods hold so much memory that only ${Math.round(toSeconds(end - start))} s are kept.`
    : "";
  if (isRewound) return `Save or move a param to play on from here under the change.${shortened}`;
  if (isPlayingRecorded) return "Your recorded controls are playing. Move or fire to take over.";
  return `Drag to rewind, and click ${pickable.value} to see inside it.${shortened}`;
}

function RewindAdvice({ timeline }: { timeline: Timeline }): VNode {
  const { isRewound, isPlayingRecorded } = timeline;
  const takeOver = (): unknown => session.runner.takeOver().then(() => playback.setPaused(false));
  return (
    <div class="row">
      <span class="quiet">{adviceFor(timeline)}</span>
      <span class="gap" />
      {session.arena?.you !== null && (isRewound || isPlayingRecorded) && <Button onPress={takeOver}>Take over</Button>}
      {/* The button keeps its room, or the first click on the slider would move the slider from under the pointer. */}
      <Button
        title="Back to the present"
        style={{ visibility: isRewound ? "" : "hidden" }}
        onPress={() => rewind.seek(Number.POSITIVE_INFINITY)}
      >
        Now
      </Button>
    </div>
  );
}

export function TimelineBar(): VNode | null {
  const mode = session.arena?.mode;
  const length = mode?.type === "replay" ? mode.ticks : undefined;
  const timeline = length === undefined ? rewind.timeline : undefined;
  const isWanted = playback.isPaused || timeline?.isRewound || timeline?.isPlayingRecorded;
  if (length === undefined && !(timeline && isWanted)) return null;
  const { start, end } = timeline ?? { start: 0, end: length ?? 0 };
  return (
    <section id="timeline" class={timeline?.isRewound ? "card rewound" : "card"}>
      <div class="row transport">
        <Button class="pause" title={keyOf("pause")} onPress={() => playback.togglePause()}>
          {playback.isPaused ? "Play" : "Pause"}
        </Button>
        <Button aria-label="Back a tick" title={keyOf("back")} onPress={() => playback.stepBack()}>
          ◂
        </Button>
        <Button aria-label="Forward a tick" title={keyOf("step")} onPress={() => playback.step()}>
          ▸
        </Button>
        {!timeline && (
          <Button title={keyOf("slower")} onPress={() => playback.shiftSpeed(-1)}>
            Slower
          </Button>
        )}
        {!timeline && (
          <Button title={keyOf("faster")} onPress={() => playback.shiftSpeed(1)}>
            Faster
          </Button>
        )}
        <div class="track">
          <Marks start={start} end={end} />
          <Slider start={start} end={end} />
        </div>
        <Clock length={length} />
      </div>
      {timeline && <RewindAdvice timeline={timeline} />}
    </section>
  );
}
