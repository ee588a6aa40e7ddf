/**
 * Records all that the check of one function learns from outside that function. If a later version of the mod gives the
 * same answers, checking it again would give the same IR. That has to hold without exception, since a match is played
 * both by machines that compiled an earlier version and by machines that did not.
 */

import { MAX_COMPILED } from "../../common/limits.ts";
import type { Id } from "../ir.ts";
import { INLINING } from "./calls.ts";
import type { Signature } from "./context.ts";
import type { FunctionMeaning, Meaning, ModNames, Names, Space } from "./names.ts";
import type { SourceFile } from "./syntax.ts";

type Question = (names: Names, file: SourceFile) => Meaning | undefined;
type Answer = readonly string[];

function answerOf(meaning: Meaning | undefined): Answer {
  if (!meaning) return [""];
  if ("id" in meaning) return [meaning.kind, meaning.id, meaning.comment, meaning.text];
  if (meaning.kind === "namespace") return [meaning.kind, meaning.file.path];
  return [meaning.kind, meaning.kind === "global" ? meaning.name : meaning.specifier];
}

const isAnswer = (answer: Answer, meaning: Meaning | undefined): boolean =>
  answerOf(meaning).every((part, at) => part === answer[at]);

const describe = ({ parameters, result, isInlined }: Signature): string =>
  JSON.stringify([parameters, result, isInlined]);

/** A check goes differently once the mod's steps have passed either of these limits. */
const limitsPassed = (steps: number): number => Number(steps >= INLINING.steps) + Number(steps > MAX_COMPILED.steps);

/** Holds no syntax node, so that no earlier version's tree is kept alive. */
export class Dependencies {
  private readonly names = new Map<string, { path: string; question: Question; answer: Answer }>();
  private readonly signatures = new Map<Id, string>();
  /** The mod's steps before and after the check. */
  private steps: readonly [before: number, after: number] = [0, 0];

  get stepsTaken(): number {
    return this.steps[1] - this.steps[0];
  }

  noteName({ path }: SourceFile, key: string, question: Question, meaning: Meaning | undefined): void {
    const whole = `${path}\0${key}`;
    if (!this.names.has(whole)) this.names.set(whole, { path, question, answer: answerOf(meaning) });
  }

  noteSignature(id: Id, signature: Signature): void {
    if (!this.signatures.has(id)) this.signatures.set(id, describe(signature));
  }

  noteSteps(before: number, after: number): void {
    this.steps = [before, after];
  }

  /** The questions are asked in their first order, so each is about a file that an earlier one has led to. */
  haveSameNames(names: ModNames): boolean {
    return [...this.names.values()].every(({ path, question, answer }) => {
      const file = names.files.get(path);
      return file && isAnswer(answer, question(names, file));
    });
  }

  haveSameSignatures(checked: ReadonlyMap<Id, Signature>): boolean {
    return [...this.signatures].every(([id, signature]) => {
      const now = checked.get(id);
      return now && describe(now) === signature;
    });
  }

  /** Whether a check that begins after so many steps stays on the side of each limit that the recorded check was on. */
  haveSameLimits(steps: number): boolean {
    return new Set([...this.steps, steps, steps + this.stepsTaken].map(limitsPassed)).size === 1;
  }
}

export class RecordedNames implements Names {
  constructor(
    private readonly names: Names,
    private readonly dependencies: Dependencies,
  ) {}

  private ask(file: SourceFile, key: string, question: Question): Meaning | undefined {
    const meaning = question(this.names, file);
    // The SDK never changes.
    if (!file.isSdk) this.dependencies.noteName(file, key, question, meaning);
    return meaning;
  }

  lookUp(file: SourceFile, name: string, space: Space = "value"): Meaning {
    return this.ask(file, `${space} ${name}`, (names, at) => names.lookUp(at, name, space)) as Meaning;
  }

  typeFrom(file: SourceFile, specifier: string, name: string): Meaning {
    return this.ask(file, `from ${name} ${specifier}`, (names, at) => names.typeFrom(at, specifier, name)) as Meaning;
  }

  exportOf(file: SourceFile, name: string, space: Space = "value"): Meaning | undefined {
    return this.ask(file, `export ${space} ${name}`, (names, at) => names.exportOf(at, name, space));
  }

  methodOfVec(name: string, isStatic: boolean): FunctionMeaning | undefined {
    return this.names.methodOfVec(name, isStatic);
  }
}
