/** The column of panels beside the arena. */

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { returnKeysToGame } from "../input/focus.ts";
import { AirframeSummary } from "./airframe-summary.tsx";
import { Console } from "./console.tsx";
import { Inspector } from "./inspector.tsx";
import type { Keep } from "./keep-button.tsx";
import { ParamControls } from "./param-controls.tsx";
import { TimeControls } from "./time-controls.tsx";

/** What the workbench needs from the page's mode. */
export interface WorkbenchParts {
  /** Omitted where the page cannot write to the mods. */
  readonly keep?: Keep;
  /** The mode's own panels. */
  readonly panels?: ComponentChildren;
}

export function Workbench({ parts }: { parts: WorkbenchParts }): VNode {
  const column = useRef<HTMLElement>(null);
  useLayoutEffect(() => returnKeysToGame(column.current as HTMLElement), []);
  return (
    <aside id="workbench" ref={column} aria-label="Workbench">
      <TimeControls />
      {parts.panels}
      <ParamControls keep={parts.keep} />
      <AirframeSummary />
      <Inspector />
      <Console />
    </aside>
  );
}
