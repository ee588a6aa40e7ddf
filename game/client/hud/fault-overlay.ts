/** Shows why a save did not load, or the selected mod's faults. The match keeps running behind the overlay. */

import { describeLocation, type Fault, type ModReport } from "#runtime";
import { button, type Child, element, header, paragraph, renderIfChanged, strong } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";

const keyOf = ({ mod, time, file, line, message }: Fault): string => JSON.stringify([mod, time, file, line, message]);

function heading({ id, status }: ModReport, { hook, kind }: Fault): string {
  if (hook) return `${id}: ${kind} fault in ${hook}`;
  if (kind !== "load") return `${id}: ${kind} fault`;
  return status === "failed"
    ? `${id} did not load. Its rockets fly straight.`
    : `${id} did not reload. The last good version is still flying.`;
}

function codeFrame(frame: string): HTMLElement {
  return element(
    "pre",
    {},
    ...frame.split("\n").map((line) => element("div", { className: line.startsWith(">") ? "marked" : "" }, line)),
  );
}

export function showFaultOverlay(overlay: HTMLElement): void {
  let dismissed = new Set<string>();
  const update = (): void => {
    const chosen = selection.selected?.id;
    const all = session.mods.flatMap((mod) =>
      mod.faults.filter(({ kind }) => kind === "load" || mod.id === chosen).map((fault) => ({ mod, fault })),
    );
    const isLoad = ({ fault }: (typeof all)[number]): number => Number(fault.kind === "load");
    const waiting = all.filter(({ fault }) => !dismissed.has(keyOf(fault)));
    const [first] = waiting.sort((a, b) => isLoad(b) - isLoad(a) || (isLoad(a) ? b.fault.time - a.fault.time : 0));
    // Guests cannot fix the host's mods, so they see faults only in the console.
    overlay.hidden = !first || !session.can.configureMods;
    renderIfChanged(overlay, [first && keyOf(first.fault), waiting.length], (): Child[] => {
      if (!first) return [];
      const { mod, fault } = first;
      const dismiss = (): void => {
        dismissed = new Set([
          ...all.map((other) => keyOf(other.fault)).filter((key) => dismissed.has(key)),
          keyOf(fault),
        ]);
        update();
      };
      return [
        header(
          strong(heading(mod, fault)),
          button(waiting.length > 1 ? `Next (${waiting.length - 1})` : "Hide", dismiss),
        ),
        paragraph(element("code", {}, describeLocation(fault)), ` ${fault.message}`),
        fault.frame && codeFrame(fault.frame),
      ];
    });
  };
  onChange(update);
}
