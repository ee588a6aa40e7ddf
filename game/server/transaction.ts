/**
 * Changes several things in a mods folder, all or none.
 *
 * Everything new is first written to a work folder. Then a journal of the renames that are needed appears,
 * itself by a rename, and that is the moment of commitment: a process killed before it has changed
 * nothing, and one killed after it is finished by the next command that opens the folder.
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

/** What Rocketthink keeps in a mods folder. Its name starts with a dot, so it is never taken for a mod. */
export const SUPPORT_FOLDER = ".rocketthink";
const WORK_PREFIX = "work-";
const JOURNAL = "journal.json";

type Move = [from: string, to: string];

/** A mods folder can itself come from a stranger, so a journal's paths must stay inside it. */
const innerPath = v.pipe(
  v.string(),
  v.check((path) => !isAbsolute(path) && !path.split(/[\\/]/).includes("..")),
);
const journalSchema = v.pipe(v.string(), v.parseJson(), v.array(v.strictTuple([innerPath, innerPath])));

export const pathExists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** A move that has been made already is passed over, so a journal can be run any number of times. */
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

/** Finishes or clears away what a killed process left. */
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

/** All paths are from the mods folder. */
export interface FolderChanges {
  /** Each is deleted, or with `keepAt`, moved there. */
  readonly remove: readonly { readonly path: string; readonly keepAt?: string | undefined }[];
  /** Each file or folder appears whole. `files` are by path from the mods folder too. */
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
  const made: Move[] = [];
  try {
    for (const [path, content] of add.flatMap(({ files }) => files)) {
      mkdirSync(dirname(join(work, "new", path)), { recursive: true });
      writeFileSync(join(work, "new", path), content);
    }
    writeFileSync(join(work, "draft"), JSON.stringify(moves));
    renameSync(join(work, "draft"), join(work, JOURNAL));
    for (const step of moves) {
      move(folder, step);
      made.push(step);
    }
  } catch (error) {
    // Such as a folder that Windows has locked.
    for (const [from, to] of made.reverse()) move(folder, [to, from]);
    cleanUp(work);
    throw error;
  }
  cleanUp(work);
}
