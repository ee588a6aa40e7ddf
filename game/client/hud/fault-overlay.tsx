/** Shows why a save did not load, or the faults of the selected mod and of any pilot's. The match runs on behind it. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Fault, ModReport } from "#runtime";
import type { CatalogueEntry } from "../../store/catalogue.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { KeptInView } from "../ui/dialog.tsx";
import { useSessionEvent } from "../ui/hooks.ts";
import { FaultLink } from "./fault-link.tsx";

/** A fault that the author has hidden, with the version that had it. The next save shows it again. */
interface Dismissal {
  readonly key: string;
  readonly version: CatalogueEntry | undefined;
}

/** Leaves out the time and the message, which differ between the trials of a range. */
const keyOf = ({ mod, kind, hook, file, line }: Fault): string => JSON.stringify([mod, kind, hook, file, line]);

function heading({ id, status, pilots }: ModReport, { hook, kind }: Fault): string {
  if (hook) return `${id}: ${kind} fault in ${hook}`;
  if (kind !== "load") return `${id}: ${kind} fault`;
  return status === "failed"
    ? `${id} did not load. Its rockets fly straight${pilots > 0 ? ", and its pilot stands still" : ""}.`
    : `${id} did not reload. The last good version is still flying.`;
}

/** Saves that did not load come first, and the newest of them first of all. */
function faultsToShow(): { mod: ModReport; fault: Fault }[] {
  const isLoad = ({ kind }: Fault): number => Number(kind === "load");
  return session.mods
    .flatMap((mod) =>
      mod.faults
        .filter((fault) => isLoad(fault) || mod.id === selection.id || mod.pilots > 0)
        .map((fault) => ({ mod, fault })),
    )
    .sort(({ fault: a }, { fault: b }) => isLoad(b) - isLoad(a) || (isLoad(a) ? b.time - a.time : 0));
}

export function FaultOverlay(): VNode | null {
  const dismissed = useSignal<readonly Dismissal[]>([]);
  useSessionEvent("catalogue", ({ entries }) => {
    dismissed.value = dismissed.value.filter(({ version }) =>
      entries.some(({ id, hash }) => id === version?.id && hash === version.hash),
    );
  });
  const [first, ...others] = faultsToShow().filter(
    ({ fault }) => !dismissed.value.some(({ key }) => key === keyOf(fault)),
  );
  // Guests cannot fix the host's mods, so they see faults only in the console.
  if (!first || !session.can.configureMods) return null;
  const { mod, fault } = first;
  const dismiss = (): void => {
    const version = session.catalogue.find(({ id }) => id === mod.id);
    dismissed.value = [...dismissed.value, { key: keyOf(fault), version }];
  };
  return (
    <KeptInView id="menu-screen">
      <section id="fault" class="card" role="alert">
        <header>
          <strong>{heading(mod, fault)}</strong>
          <Button onPress={dismiss}>{others.length > 0 ? `Next (${others.length})` : "Hide"}</Button>
        </header>
        <p>
          <FaultLink fault={fault} /> {fault.message}
        </p>
        {fault.frame && (
          <pre>
            {fault.frame.split("\n").map((line) => (
              <div class={line.startsWith(">") ? "marked" : ""}>{line}</div>
            ))}
          </pre>
        )}
      </section>
    </KeptInView>
  );
}
