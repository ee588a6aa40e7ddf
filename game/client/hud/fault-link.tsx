import type { VNode } from "preact";
import { describeLocation, type Fault, SCRIPT_ENDING } from "#runtime";
import { code } from "../state/code.ts";
import { rewind } from "../state/rewind.ts";
import { Button } from "../ui/controls.tsx";
import { closeDialogs } from "../ui/dialog.tsx";

/** A fault's file and line, which open the editor there and rewind to the fault. The file may be one of a library's. */
export function FaultLink({ fault }: { fault: Fault }): VNode {
  const { file, line } = fault;
  const [first = fault.mod, ...rest] = file?.split("/") ?? [];
  const mod = rest.length > 0 ? first : first.replace(SCRIPT_ENDING, "");
  const open = (): void => {
    closeDialogs();
    code.open({ mod, file, line });
    if (fault.hook) rewind.goToTime(fault.time);
  };
  return (
    <Button class="place" title="Show this in the editor" onPress={open}>
      {describeLocation(fault) || mod}
    </Button>
  );
}
