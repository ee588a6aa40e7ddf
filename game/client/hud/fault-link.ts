import { describeLocation, type Fault, SCRIPT_ENDING } from "#runtime";
import { topDialog } from "../dialogs.ts";
import { button } from "../dom.ts";
import { code } from "../state/code.ts";
import { rewind } from "../state/rewind.ts";

/** A fault's file and line, which open the editor there and rewind to the fault. The file may be one of a library's. */
export function faultLink(fault: Fault): HTMLElement {
  const { file, line } = fault;
  const [first = fault.mod, ...rest] = file?.split("/") ?? [];
  const mod = rest.length > 0 ? first : first.replace(SCRIPT_ENDING, "");
  const open = (): void => {
    topDialog()?.close();
    code.open({ mod, file, line });
    if (fault.hook) rewind.goToTime(fault.time);
  };
  return button(describeLocation(fault) || mod, open, { className: "place", title: "Show this in the editor" });
}
