/** Shows why a save did not load, or the selected mod's faults. The match keeps running behind the overlay. */

import type { Fault, ModReport } from "#runtime";
import type { CatalogueEntry } from "../../store/catalogue.ts";
import { keepInView } from "../dialogs.ts";
import { button, type Child, element, header, paragraph, renderIfChanged, strong } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { faultLink } from "./fault-link.ts";

/** Leaves out the time and the message, which differ between the trials of a range. */
const keyOf = ({ mod, kind, hook, file, line }: Fault): string => JSON.stringify([mod, kind, hook, file, line]);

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
  /** The faults that the author has hidden, each with the version that had it. The next save shows it again. */
  const dismissed = new Map<string, CatalogueEntry | undefined>();
  session.on("catalogue", ({ entries }) => {
    for (const [key, version] of dismissed)
      if (!entries.some(({ id, hash }) => id === version?.id && hash === version.hash)) dismissed.delete(key);
  });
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
    renderIfChanged(
      overlay,
      [first && { ...first.fault, count: 0 }, first?.mod.status, waiting.length],
      (): Child[] => {
        if (!first) return [];
        const { mod, fault } = first;
        const dismiss = (): void => {
          dismissed.set(
            keyOf(fault),
            session.catalogue.find(({ id }) => id === mod.id),
          );
          update();
        };
        return [
          header(
            strong(heading(mod, fault)),
            button(waiting.length > 1 ? `Next (${waiting.length - 1})` : "Hide", dismiss),
          ),
          paragraph(faultLink(fault), ` ${fault.message}`),
          fault.frame && codeFrame(fault.frame),
        ];
      },
    );
  };
  onChange(update);
  keepInView(overlay, "#menu-screen");
}
