/** Why a call into a sandbox failed, worded for the mod's author. */

import type { Location, Problem } from "../common/errors.ts";
import { inMiB, MAX_MESSAGE_LENGTH, MOD_MEMORY_BYTES } from "../common/limits.ts";
import { COMMONJS_HINT } from "../loader/imports.ts";
import { describeMissingExport } from "../loader/missing-export.ts";
import { type CompiledMod, isInPackage, locateText } from "../loader/mod.ts";
import { OutOfMemory, type QuickJsApi } from "../quickjs/index.ts";
import { MEMORIES, pathOf } from "./subjects.ts";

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

const STACK_MESSAGE =
  "Stack overflow: calls are nested too deeply (some hundreds fit). Does the recursion end? If so, use a loop and a list.";
const MEMORY_MESSAGE = `Out of memory: a mod has ${inMiB(MOD_MEMORY_BYTES)}.`;

/** QuickJS's messages are terse, so the commonest get a sentence on what the author most likely needs to hear. */
const HINTS: readonly (readonly [message: RegExp, hint: string])[] = [
  [/^TypeError: not a function$/, "Is a name on this line misspelt? `rocketthink check` can say which."],
  [
    /^TypeError: no setter for property$/,
    "`rocket`, `player` and `world` are read-only: give a command, such as rocket.steerTo.",
  ],
  [
    /^TypeError: '.*' is read-only$/,
    "Constants, vectors, contacts, params and the world's lists cannot be changed: make a new one.",
  ],
  [
    /^ReferenceError: '?(Date|performance|setTimeout|setInterval)'? is not defined$/,
    "A mod has no clock: use world.time or rocket.age.",
  ],
  [/^ReferenceError: '?(require|module|exports)'? is not defined$/, COMMONJS_HINT],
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

/** The innermost place that a failure's stack trace names in the author's code, or else in an added package. */
export function locateFailure({ stack }: Failure, mod: CompiledMod, files: readonly string[]): Location | undefined {
  const places = stack.split("\n").flatMap((frame) => {
    const [, place = "", line] = /^(.*?):(\d{1,7})(?::\d+)?\)?$/.exec(frame) ?? [];
    const file = files.find((name) => place.endsWith(`(${name}`) || place.endsWith(`at ${name}`));
    return file === undefined ? [] : { file, line: Number(line) };
  });
  return places.find(({ file }) => !isInPackage(mod, file)) ?? places[0];
}

export function describeLoadFailure(failure: Failure, mod: CompiledMod, files: readonly string[]): Problem {
  const { message } = failure;
  // A wrong `state` or `shared`, and a missing export, have no stack trace in the mod's code.
  const memory = MEMORIES.find(({ name }) => message.startsWith(`TypeError: ${name} should`));
  if (memory) return { ...locateText(mod, mod.main, ...pathOf(memory.section, `${memory.key}:`)), message };
  const missingExport = describeMissingExport(message, mod, files);
  return missingExport ?? { ...(locateFailure(failure, mod, files) ?? { file: mod.main, line: null }), message };
}
