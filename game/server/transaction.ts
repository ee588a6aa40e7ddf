/**
 * Makes several changes to a mods folder atomically, with a write-ahead journal.
 *
 * All new files are first written to a work folder. Then a journal, which lists the renames that are needed, is itself
 * renamed into place. That rename is the commit point. A process killed before the commit point has changed nothing. If
 * a process is killed after it, the next command that opens the folder replays the journal.
 */
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import * as v from "valibot";

/** Holds Rocketthink's own files in a mods folder. The name starts with a dot, so it is never taken for a mod. */
export const SUPPORT_FOLDER = ".rocketthink";
const WORK_PREFIX = "work-";
const JOURNAL = "journal.json";

type Move = [from: string, to: string];

/** A mods folder can come from a stranger, so the paths in a journal must stay inside the folder. */
const containedPath = v.pipe(
  v.string(),
  v.check((path) => !isAbsolute(path) && !path.split(/[\\/]/).includes("..")),
);
const journalSchema = v.pipe(v.string(), v.parseJson(), v.array(v.strictTuple([containedPath, containedPath])));

export const pathExists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Skips a move that has already been made, so that replaying a journal is idempotent. */
function move(folder: string, [from, to]: Move): void {
  if (!pathExists(join(folder, from)) || pathExists(join(folder, to))) return;
  mkdirSync(dirname(join(folder, to)), { recursive: true });
  renameSync(join(folder, from), join(folder, to));
}

function cleanUp(work: string): void {
  rmSync(join(work, JOURNAL), { force: true });
  rmSync(work, { recursive: true, force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Crash recovery: finishes each transaction that a killed process had committed, and discards the others. */
export function recover(folder: string): void {
  const support = join(folder, SUPPORT_FOLDER);
  for (const name of existsSync(support) ? readdirSync(support) : []) {
    const pid = Number(new RegExp(`^${WORK_PREFIX}(\\d+)-`).exec(name)?.[1]);
    if (!pid || (pid !== process.pid && isRunning(pid))) continue;
    const journal = join(support, name, JOURNAL);
    const moves = existsSync(journal) ? v.safeParse(journalSchema, readFileSync(journal, "utf8")) : undefined;
    if (moves?.success) for (const step of moves.output) move(folder, step);
    cleanUp(join(support, name));
  }
}

/** All paths are relative to the mods folder. */
export interface FolderChanges {
  /** Each path is deleted, or is moved to `keepAt` if that is given. */
  readonly remove: readonly { readonly path: string; readonly keepAt?: string | undefined }[];
  /** Each file or folder appears atomically. The paths in `files` are also relative to the mods folder. */
  readonly add: readonly {
    readonly path: string;
    readonly files: readonly (readonly [string, Uint8Array | string])[];
  }[];
}

export function commitChanges(folder: string, { remove, add }: FolderChanges): void {
  mkdirSync(join(folder, SUPPORT_FOLDER), { recursive: true });
  const work = mkdtempSync(join(folder, SUPPORT_FOLDER, `${WORK_PREFIX}${process.pid}-`));
  const inWork = (...parts: string[]): string => join(relative(folder, work), ...parts);
  const moves: Move[] = [
    ...remove
      .filter(({ path }) => pathExists(join(folder, path)))
      .map(({ path, keepAt }): Move => [path, keepAt ?? inWork("old", path)]),
    ...add.map(({ path }): Move => [inWork("new", path), path]),
  ];
  const completed: Move[] = [];
  try {
    for (const [path, content] of add.flatMap(({ files }) => files)) {
      mkdirSync(dirname(join(work, "new", path)), { recursive: true });
      writeFileSync(join(work, "new", path), content);
    }
    writeFileSync(join(work, "draft"), JSON.stringify(moves));
    renameSync(join(work, "draft"), join(work, JOURNAL));
    for (const step of moves) {
      move(folder, step);
      completed.push(step);
    }
  } catch (error) {
    // Rolls back after a failed step, such as renaming a folder that Windows has locked.
    for (const [from, to] of completed.reverse()) move(folder, [to, from]);
    cleanUp(work);
    throw error;
  }
  cleanUp(work);
}
