import { describeLocation, describeProblem, type InputError } from "../../runtime/common/errors.ts";
import type { Fault } from "../../runtime/diagnostics/fault-log.ts";
import type { ModsFolder } from "../server/disk-store.ts";
import { oneLine, print, printError } from "./terminal.ts";

/** In a compiler's style, which terminals and editors turn into a link. */
export function printFault(fault: Fault, folder: ModsFolder): void {
  const where =
    fault.file === null ? fault.mod : describeLocation({ file: folder.pathOf(fault.file), line: fault.line });
  const when = fault.hook ? ` in ${fault.hook} at ${fault.time.toFixed(2)} s` : "";
  const repeats = fault.count > 1 ? ` (${fault.count} times)` : "";
  print(oneLine(`${where}: ${fault.kind} fault${when}${repeats}: ${fault.message}`), "red");
  if (fault.frame) print(fault.frame);
}

export function printInputError(error: InputError): void {
  printError(oneLine(describeProblem(error)));
}
