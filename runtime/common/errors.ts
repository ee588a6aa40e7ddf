/** A place in a file. Either field is null if it is unknown. */
export interface Location {
  readonly file: string | null;
  readonly line: number | null;
}

export const NOWHERE: Location = { file: null, line: null };

export const inFile = (file: string): Location => ({ file, line: null });

/** Something wrong in a user's file. */
export interface Problem extends Location {
  readonly message: string;
  /** Further problems that were found with it. */
  readonly others?: readonly Problem[];
}

/** Bad input, as opposed to a bug: its message is for the user, and needs no stack. */
export class InputError extends Error implements Problem {
  readonly file: string | null;
  readonly line: number | null;

  constructor(message: string, { file, line }: Location = NOWHERE) {
    super(message);
    this.file = file;
    this.line = line;
  }

  /** Returns the error as plain data, because `JSON.stringify` leaves out an Error's message. */
  toProblem(): Problem {
    return { file: this.file, line: this.line, message: this.message };
  }
}

/** A mod that is well formed but does not load, which is a failed check and not bad input. */
export class UnloadableError extends InputError {}

export function describeLocation({ file, line }: Location): string {
  return file === null ? "" : line === null ? file : `${file}:${line}`;
}

export function describeProblem(problem: Problem): string {
  return [describeLocation(problem), problem.message].filter(Boolean).join(": ");
}

export function describeError(error: unknown): string {
  return error instanceof InputError ? describeProblem(error) : String(error);
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = 0; at < offset; at++) if (text[at] === "\n") line++;
  return line;
}

const FRAME_CONTEXT_LINES = 2;
const FRAME_WIDTH = 160;

/** Returns the source lines around `line`, numbered, with `line` itself marked. */
export function codeFrame(text: string, line: number): string {
  const lines = text.trimEnd().split("\n");
  const marked = Math.min(line, lines.length);
  const first = Math.max(1, marked - FRAME_CONTEXT_LINES);
  const shown = lines.slice(first - 1, marked + FRAME_CONTEXT_LINES);
  const digits = String(first + shown.length - 1).length;
  return shown
    .map((code, index) => {
      const number = first + index;
      const gutter = `${number === marked ? ">" : " "} ${String(number).padStart(digits)} |`;
      return `${gutter} ${code.slice(0, FRAME_WIDTH).replaceAll("\t", "  ")}`.trimEnd();
    })
    .join("\n");
}
