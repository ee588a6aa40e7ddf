/** The console, which can be filtered by mod. Current faults are pinned at the top, and logs scroll below them. */

import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FaultLink } from "../hud/fault-link.tsx";
import { type LogEntry, log, MAX_LOG_LINES } from "../state/log.ts";
import { notice } from "../state/notice.ts";
import { rewind } from "../state/rewind.ts";
import { session } from "../state/session.ts";
import { Button, choicesOf, Select } from "../ui/controls.tsx";

const ALL_MODS = "";
/** The list follows its newest line while it is scrolled to within this distance of its end. */
const NEAR_END_PX = 20;

interface LineProps {
  readonly class: string;
  readonly time: number;
  readonly mod: string;
  readonly count: number;
  readonly children: ComponentChildren;
  onPress(): unknown;
}

/** The list scrolls as lines arrive, so a line answers to the press, before it has moved from under the pointer. */
function Line({ time, mod, count, onPress, children, ...attributes }: LineProps): VNode {
  return (
    <div {...attributes} onPointerDown={onPress}>
      <span class="quiet">
        {time.toFixed(2)} {mod}{" "}
      </span>
      {children}
      {count > 1 && <span class="tag">×{count}</span>}
    </div>
  );
}

function rewindTo({ line, match }: LogEntry): void {
  if (!rewind.timeline) return;
  if (match !== log.match) notice.show("good", "That line is from another match or trial.");
  else if (!rewind.goToTime(line.time)) notice.show("good", "The timeline does not reach back to that line.");
}

function Lines({ filter }: { filter: string }): VNode {
  const list = useRef<HTMLDivElement>(null);
  const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = list.current ?? {};
  const wasAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  useLayoutEffect(() => {
    if (wasAtEnd) list.current?.scrollTo({ top: list.current.scrollHeight });
  });
  const shown = log.entries.filter(({ line }) => filter === ALL_MODS || filter === line.mod).slice(-MAX_LOG_LINES);
  return (
    <div ref={list} class="lines" role="log">
      {shown.map((entry) => {
        const { line, order, match, count } = entry;
        const age = match === log.match ? "" : " earlier";
        return (
          <Line
            key={order}
            class={line.level + age}
            time={line.time}
            mod={line.mod}
            count={count}
            onPress={() => rewindTo(entry)}
          >
            {line.text}
          </Line>
        );
      })}
    </div>
  );
}

export function Console(): VNode {
  const chosen = useSignal(ALL_MODS);
  const ids = session.mods.map(({ id }) => id);
  const filter = ids.includes(chosen.value) ? chosen.value : ALL_MODS;
  const faults = session.mods.flatMap((mod) => (filter === ALL_MODS || filter === mod.id ? mod.faults : []));
  return (
    <section id="console">
      <h2>
        Console
        <Select
          label="Show which mod"
          value={filter}
          choices={[{ value: ALL_MODS, label: "All mods" }, ...choicesOf(ids)]}
          onChoose={(id) => {
            chosen.value = id;
          }}
        />
        <Button onPress={() => log.clear()}>Clear</Button>
      </h2>
      <div class="faults">
        {faults.slice(0, MAX_LOG_LINES).map((fault) => (
          <Line
            class="error"
            time={fault.time}
            mod={fault.mod}
            count={fault.count}
            onPress={() => fault.hook && rewind.goToTime(fault.time)}
          >
            <FaultLink fault={fault} /> {fault.message}
          </Line>
        ))}
      </div>
      <Lines filter={filter} />
    </section>
  );
}
