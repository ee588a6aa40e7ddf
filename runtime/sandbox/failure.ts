/** Why a call into a sandbox failed, worded for the mod's author. */

import type { Location } from "../common/errors.ts";
import { inMiB, MAX_MESSAGE_LENGTH, MOD_MEMORY_BYTES } from "../common/limits.ts";
import { type CompiledMod, locateText } from "../loader/mod.ts";
import { OutOfMemory, type QuickJsApi } from "../quickjs/index.ts";

export type FailureKind = "exception" | "command" | "budget" | "memory" | "stack";

export class Failure {
  readonly message: string;

  constructor(
    readonly kind: FailureKind,
    message: string,
    /** The stack trace as QuickJS prints it. It may be empty, and a mod can fake it. */
    readonly stack: string = "",
  ) {
    this.message = message.slice(0, MAX_MESSAGE_LENGTH);
  }
}

const STACK_MESSAGE = "Stack overflow: calls are nested too deeply. Use a loop and a list in place of recursion.";
const MEMORY_MESSAGE = `Out of memory: a mod has ${inMiB(MOD_MEMORY_BYTES)}.`;

/** QuickJS's messages are terse, so the commonest get a sentence on what the author most likely needs to hear. */
const HINTS: readonly (readonly [message: RegExp, hint: string])[] = [
  [/^TypeError: not a function$/, "Is a name on this line misspelt? `rocketthink check` can say which."],
  [
    /^TypeError: no setter for property$/,
    "`rocket` and `world` are read-only: give a command, such as rocket.steerTo.",
  ],
  [
    /^TypeError: '.*' is read-only$/,
    "Constants, vectors, contacts, params and the world's lists cannot be changed: make a new one.",
  ],
  [
    /^ReferenceError: '?(Date|performance|setTimeout|setInterval)'? is not defined$/,
    "A mod has no clock: use world.time or rocket.age.",
  ],
];

export function overrun(allowance: number, stack: string): Failure {
  const ops = String(allowance).replace(/\B(?=(\d{3})+$)/g, ",");
  const message = `Stopped after ${ops} ops. Is there a loop that never ends, or too much to do at once?`;
  return new Failure("budget", message, stack);
}

/** @param report What the prelude's `readError` returned. */
export function failureFromReport(report: string): Failure {
  const [kind, stack = "", ...rest] = report.split("\f");
  const message = rest.join("\f");
  // JSON.parse and the parser report a stack overflow as a SyntaxError.
  if (/^(Internal|Syntax)Error: stack overflow/.test(message)) return new Failure("stack", STACK_MESSAGE, stack);
  if (message === "InternalError: out of memory") return new Failure("memory", MEMORY_MESSAGE, stack);
  const hint = HINTS.find(([pattern]) => pattern.test(message))?.[1];
  return new Failure(kind === "command" ? kind : "exception", hint ? `${message}. ${hint}` : message, stack);
}

/** @param error What unwound through QuickJS, other than the meter's trap. */
export function failureFromCrash(error: unknown, callStack: QuickJsApi["callStack"]): Failure {
  const stack = callStack.trace();
  if (error instanceof OutOfMemory) return new Failure("memory", MEMORY_MESSAGE, stack);
  // An embedder that calls from deep in its own stack can still run out of it.
  return callStack.hasOverflowed || /call stack|recursion/i.test(String(error))
    ? new Failure("stack", STACK_MESSAGE, stack)
    : new Failure("exception", `The engine crashed (${error}).`, stack);
}

/** The innermost place in the mod's own files that a failure's stack trace names. */
export function locateFailure({ stack }: Failure, files: readonly string[]): Location | undefined {
  for (const frame of stack.split("\n")) {
    const [, place = "", line] = /^(.*?):(\d{1,7})(?::\d+)?\)?$/.exec(frame) ?? [];
    const file = files.find((name) => place.endsWith(`(${name}`) || place.endsWith(`at ${name}`));
    if (file !== undefined) return { file, line: Number(line) };
  }
  return undefined;
}

/** Two kinds of load failure have no stack trace in the mod's code, so their source text is searched for instead. */
export function locateLoadFailure(failure: Failure, mod: CompiledMod, files: readonly string[]): Location {
  const member = /^TypeError: (state|shared) should/.exec(failure.message)?.[1];
  if (member) return locateText(mod, mod.main, `${member}:`);
  const missingExport = /^SyntaxError: Could not find export '(.*?)'/.exec(failure.message)?.[1];
  const importers = missingExport ? files.map((file) => locateText(mod, file, missingExport)) : [];
  return importers.find(({ line }) => line !== null) ?? locateFailure(failure, files) ?? { file: mod.main, line: null };
}
