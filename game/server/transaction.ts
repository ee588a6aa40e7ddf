/**
 * Makes several changes to a mods folder atomically, with a write-ahead journal.
 *
 * All new files are first written to a work folder. Then a journal, which lists the renames that are needed, is itself
 * renamed into place. That rename is the commit point. A process killed before the commit point has changed nothing. If
 * a process is killed after it, the next command that opens the folder replays the journal.
 *
 * The work folder is also the lock. A process goes ahead only if it finds no other living process's work folder after
 * making its own. Two that collide both step back, and try again after a random wait.
 */

import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import * as v from "valibot";
import { InputError, parseFields, parseJsonFile } from "#runtime";
import { displayPath, readText, rename, writeTree } from "./files.ts";

/** Holds Rocketthink's own files in a mods folder. The name starts with a dot, so it is never taken for a mod. */
export const SUPPORT_FOLDER = ".rocketthink";
const WORK_PREFIX = "work-";
const JOURNAL = "journal.json";
const LOCK_TIMEOUT_MS = 15_000;

type Move = [from: string, to: string];

/** A mods folder can come from a stranger, so the paths in a journal must stay inside the folder. */
const containedPath = v.pipe(
  v.string(),
  v.check((path) => !isAbsolute(path) && !path.split(/[\\/]/).includes("..")),
);
const journalSchema = v.array(v.strictTuple([containedPath, containedPath]));

export const pathExists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

function move(folder: string, [from, to]: Move): void {
  mkdirSync(dirname(join(folder, to)), { recursive: true });
  rename(join(folder, from), join(folder, to));
}

function cleanUp(work: string): void {
  rmSync(join(work, JOURNAL), { force: true });
  rmSync(work, { recursive: true, force: true, maxRetries: 5 });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function workFolders(folder: string): { path: string; isLive: boolean }[] {
  const support = join(folder, SUPPORT_FOLDER);
  return (existsSync(support) ? readdirSync(support) : []).flatMap((name) => {
    const pid = Number(new RegExp(`^${WORK_PREFIX}(\\d+)-`).exec(name)?.[1]);
    // Transactions are synchronous, so another folder with this process's id was left by an earlier process.
    return pid ? { path: join(support, name), isLive: pid !== process.pid && isRunning(pid) } : [];
  });
}

function readJournal(work: string): Move[] {
  const file = join(work, JOURNAL);
  try {
    return parseJsonFile(file, readText(file), (json) => parseFields(journalSchema, json));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Finishes a killed process's transaction if it was committed. A move that has been made already is skipped. */
function replay(folder: string, work: string): void {
  for (const [from, to] of readJournal(work))
    if (pathExists(join(folder, from)) && !pathExists(join(folder, to))) move(folder, [from, to]);
  cleanUp(work);
}

/** Returns this process's work folder, once no other process has one. */
function lock(folder: string): string {
  mkdirSync(join(folder, SUPPORT_FOLDER), { recursive: true });
  for (const deadline = Date.now() + LOCK_TIMEOUT_MS; ; ) {
    const work = mkdtempSync(join(folder, SUPPORT_FOLDER, `${WORK_PREFIX}${process.pid}-`));
    const others = workFolders(folder).filter(({ path }) => path !== work);
    const holder = others.find(({ isLive }) => isLive);
    if (!holder) {
      for (const { path } of others) replay(folder, path);
      return work;
    }
    cleanUp(work);
    if (Date.now() > deadline)
      throw new InputError(
        `Another command is changing the mods folder. If none is running, delete ${displayPath(holder.path)}.`,
      );
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + 45 * Math.random());
  }
}

/** Crash recovery: finishes each transaction that a killed process had committed, and discards the others. */
export function recover(folder: string): void {
  if (workFolders(folder).some(({ isLive }) => !isLive)) cleanUp(lock(folder));
}

/** Waits until no other process is changing the folder. Returns whether one was. */
export function waitForOthers(folder: string): boolean {
  const isBusy = workFolders(folder).length > 0;
  if (isBusy) cleanUp(lock(folder));
  return isBusy;
}

/** All paths are relative to the mods folder. */
export interface FolderChanges {
  /** Each path is deleted, or is moved to `keepAt` if that is given. */
  readonly remove: readonly { readonly path: string; readonly keepAt?: string | undefined }[];
  /** Made after the removals, to bring back a backup. */
  readonly restore: readonly Move[];
  /** Each file or folder appears atomically. The paths in `files` are also relative to the mods folder. */
  readonly add: readonly {
    readonly path: string;
    readonly files: readonly (readonly [string, Uint8Array | string])[];
  }[];
}

/** @param plan Called once no other process can change the folder. */
export function commitChanges(folder: string, plan: () => FolderChanges): FolderChanges {
  const work = lock(folder);
  const inWork = (...parts: string[]): string => join(relative(folder, work), ...parts);
  const completed: Move[] = [];
  let changes: FolderChanges;
  try {
    changes = plan();
    const { remove, restore, add } = changes;
    const moves: Move[] = [
      ...remove
        .filter(({ path }) => pathExists(join(folder, path)))
        .map(({ path, keepAt }): Move => [path, keepAt ?? inWork("old", path)]),
      ...restore,
      ...add.map(({ path }): Move => [inWork("new", path), path]),
    ];
    writeTree(
      join(work, "new"),
      add.flatMap(({ files }) => files),
    );
    writeFileSync(join(work, "draft"), JSON.stringify(moves));
    rename(join(work, "draft"), join(work, JOURNAL));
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
  return changes;
}
