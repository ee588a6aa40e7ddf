import { describeLocation, describeProblem, type Fault, type InputError } from "#runtime";
import type { DiskStore } from "../server/disk-store.ts";
import { oneLine, print, printError } from "./terminal.ts";

/** Prints a fault in a compiler's `file:line` style, which terminals and editors turn into a link. */
export function printFault(fault: Fault, store: DiskStore): void {
  const where =
    fault.file === null ? fault.mod : describeLocation({ file: store.pathOf(fault.file), line: fault.line });
  const when = fault.hook ? ` in ${fault.hook} at ${fault.time.toFixed(2)} s` : "";
  const repeats = fault.count > 1 ? ` (${fault.count} times)` : "";
  print(oneLine(`${where}: ${fault.kind} fault${when}${repeats}: ${fault.message}`), "red");
  if (fault.frame) print(fault.frame);
}

export function printInputError(error: InputError): void {
  printError(oneLine(describeProblem(error)));
}
