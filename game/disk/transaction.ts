/**
 * Makes several changes to a mods folder atomically, with a write-ahead journal. Every change to a mod comes this way.
 *
 * All new files are first written to a work folder. Then a journal, which lists the renames that are needed, is itself
 * renamed into place. That rename is the commit point. A process killed before the commit point has changed nothing. If
 * a process is killed after it, the next command that opens the folder replays the journal.
 *
 * The work folder is also the lock. A process goes ahead only if it finds no other living process's work folder after
 * making its own. Two that collide both step back, and try again after a random wait.
 */

import {
  chmodSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import * as v from "valibot";
import { caseKey, describeError, InputError, parseFields, parseJsonFile } from "#runtime";
import { destinationOf, writeAtomically } from "./atomic-write.ts";
import { displayPath, readText, rename, withFile } from "./files.ts";

/** Holds Rocketthink's own files in a mods folder. The name starts with a dot, so it is never taken for a mod. */
export const SUPPORT_FOLDER = ".rocketthink";
/** Holds whatever had to make way and is in no version, such as a `.git` folder. Nothing is ever deleted from it. */
export const DISPLACED_FOLDER = join(SUPPORT_FOLDER, "displaced");
const WORK_PREFIX = "work-";
const JOURNAL = "journal.json";
const LOCK_TIMEOUT_MS = 15_000;

/** A move that overwrites a file also names a copy of that file, with which the move can be rolled back. */
type Move = [from: string, to: string, overwritten?: string | undefined];

/** A mods folder can come from a stranger, so the paths in a journal must stay inside the folder. */
const containedPath = v.pipe(
  v.string(),
  v.check((path) => !isAbsolute(path) && !path.split(/[\\/]/).includes("..")),
);
const journalSchema = v.array(v.strictTuple([containedPath, containedPath, v.optional(containedPath)]));

export const pathExists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Returns a free place to move `path` aside to. Both are relative to the mods folder, as are the paths in `planned`. */
export function displacedPath(folder: string, path: string, planned: readonly string[] = []): string {
  for (let copy = 1; ; copy++) {
    // A displaced mod's folder is never added to, so that it holds the files of one time.
    const top = join(DISPLACED_FOLDER, String(copy), path.split(/[\\/]/)[0] as string);
    const place = join(DISPLACED_FOLDER, String(copy), path);
    if (!pathExists(join(folder, top)) && !planned.includes(place)) return place;
  }
}

/** Renames, or else copies a file, since a mod's folder may be a link to another drive. */
function moveAcrossDrives(from: string, to: string): void {
  try {
    rename(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV" || !lstatSync(from).isFile()) throw error;
    writeAtomically(to, [readFileSync(from)]);
    rmSync(from);
  }
}

/** @param madeFolders Collects the folders that the move had to make, outermost first. */
function move(folder: string, [from, to, overwritten]: Move, madeFolders: string[] = []): void {
  const target = join(folder, to);
  const makeFolder = (path: string): void => {
    if (existsSync(path)) return;
    makeFolder(dirname(path));
    mkdirSync(path);
    madeFolders.push(path);
  };
  makeFolder(dirname(target));
  moveAcrossDrives(join(folder, from), overwritten === undefined ? target : destinationOf(target));
}

function undo(folder: string, [from, to, overwritten]: Move): void {
  if (overwritten === undefined) {
    move(folder, [to, from]);
    return;
  }
  // The new file goes back first, so that the journal can still be replayed if the process is killed here.
  const file = destinationOf(join(folder, to));
  moveAcrossDrives(file, join(folder, from));
  moveAcrossDrives(join(folder, overwritten), file);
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

function isModifiedAfter(path: string, time: number): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats !== undefined && stats.mtimeMs > time;
  return readdirSync(path).some((name) => isModifiedAfter(join(path, name), time));
}

/** On macOS and Windows, the target of a rename that changes only the case seems to exist already. */
function isRespelling(from: string, to: string): boolean {
  return caseKey(from) === caseKey(to) && lstatSync(from, { bigint: true }).ino === lstatSync(to, { bigint: true }).ino;
}

/**
 * Finishes a killed process's transaction if it was committed. A move that has been made already is skipped. The user
 * may have worked on since the kill: what they changed is left as it is, and a new file in its way is displaced.
 */
function replay(folder: string, work: string): void {
  const committed = lstatSync(join(work, JOURNAL), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  for (const step of readJournal(work)) {
    const [source, target] = [join(folder, step[0]), join(folder, step[1])];
    if (!pathExists(source) || (target.startsWith(work + sep) && isModifiedAfter(source, committed))) continue;
    const mayOverwrite = step[2] !== undefined && !isModifiedAfter(target, committed);
    if (!pathExists(target) || mayOverwrite || isRespelling(source, target)) move(folder, step);
    else if (source.startsWith(work + sep)) move(folder, [step[0], displacedPath(folder, step[1])]);
  }
  cleanUp(work);
}

/** Returns this process's work folder, once no other process has one. */
function lock(folder: string, timeoutMs = LOCK_TIMEOUT_MS): string {
  mkdirSync(join(folder, SUPPORT_FOLDER), { recursive: true });
  for (const deadline = Date.now() + timeoutMs; ; ) {
    const work = mkdtempSync(join(folder, SUPPORT_FOLDER, `${WORK_PREFIX}${process.pid}-`));
    const others = workFolders(folder).filter(({ path }) => path !== work);
    const holder = others.find(({ isLive }) => isLive);
    try {
      if (!holder) {
        for (const { path } of others) replay(folder, path);
        return work;
      }
    } catch (error) {
      cleanUp(work);
      throw error;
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
  withFile(displayPath(folder), () => {
    const abandoned = (): string[] => workFolders(folder).flatMap(({ path, isLive }) => (isLive ? [] : path));
    // Discarding needs no lock, which could not be taken on a disk that the abandoned files have filled.
    for (const work of abandoned()) if (!pathExists(join(work, JOURNAL))) cleanUp(work);
    if (abandoned().length > 0) cleanUp(lock(folder));
  });
}

/** Waits until no other process is changing the folder. Returns whether one was. */
export function waitForOthers(folder: string): boolean {
  const isBusy = workFolders(folder).length > 0;
  if (isBusy) cleanUp(lock(folder));
  return isBusy;
}

/** All paths are relative to the mods folder. The steps are made in the order of these fields. */
export interface FolderChanges {
  /** Each path is deleted, or is moved to `keepAt` if that is given. */
  readonly remove: readonly { readonly path: string; readonly keepAt?: string | undefined }[];
  /**
   * Each file or folder appears atomically. A file that is there already is overwritten, and is never missing. The
   * paths in `files` are also relative to the mods folder.
   */
  readonly add: readonly {
    readonly path: string;
    readonly files: readonly (readonly [string, Uint8Array | string])[];
  }[];
  readonly rename: readonly (readonly [from: string, to: string])[];
}

export type Addition = FolderChanges["add"][number];

export const oneFile = (path: string, content: Uint8Array | string): Addition => ({ path, files: [[path, content]] });

/** Returns the step, if it is still needed, that makes git ignore all of a folder, the step's own file included. */
export function hiddenFromGit(folder: string, hidden: string): Addition[] {
  const path = join(hidden, ".gitignore");
  return pathExists(join(folder, path)) ? [] : [oneFile(path, "*\n")];
}

/** Writes the new files in the work folder, and returns the moves that make the changes. */
function stage(folder: string, work: string, { remove, add, rename }: FolderChanges): Move[] {
  const inWork = (...parts: string[]): string => join(relative(folder, work), ...parts);
  const removals = remove.filter(({ path }) => pathExists(join(folder, path)));
  const additions = add.map(({ path, files }, index): Move => {
    const [staged, target] = [inWork(`new-${index}`), join(folder, path)];
    for (const [file, content] of files) {
      const location = join(folder, staged, relative(path, file));
      mkdirSync(dirname(location), { recursive: true });
      writeFileSync(location, content);
    }
    const isRemoved = removals.some((removal) => caseKey(removal.path) === caseKey(path));
    if (isRemoved || !statSync(target, { throwIfNoEntry: false })?.isFile()) return [staged, path];
    const overwritten = inWork(`overwritten-${index}`);
    copyFileSync(target, join(folder, overwritten));
    chmodSync(join(folder, staged), statSync(target).mode);
    return [staged, path, overwritten];
  });
  return [
    ...removals.map(({ path, keepAt }, index): Move => [path, keepAt ?? inWork(`old-${index}`)]),
    ...additions,
    ...rename.map(([from, to]): Move => [from, to]),
  ];
}

function rollBack(folder: string, completed: readonly Move[], madeFolders: readonly string[]): void {
  try {
    withFile(displayPath(folder), () => {
      for (const step of completed.toReversed()) undo(folder, step);
      for (const made of madeFolders.toReversed()) rmdirSync(made);
    });
  } catch (error) {
    throw new InputError(`${describeError(error)} The change will be finished when the mods are next opened.`);
  }
}

/** @param plan Called once no other process can change the folder. */
export function commitChanges(folder: string, plan: () => FolderChanges, lockTimeoutMs?: number): void {
  const work = lock(folder, lockTimeoutMs);
  const completed: Move[] = [];
  const madeFolders: string[] = [];
  try {
    const moves = stage(folder, work, plan());
    writeFileSync(join(work, "draft"), JSON.stringify(moves));
    rename(join(work, "draft"), join(work, JOURNAL));
    for (const step of moves) {
      move(folder, step, madeFolders);
      completed.push(step);
    }
  } catch (error) {
    // A step can fail on a full disk, or in renaming a folder that Windows has locked.
    rollBack(folder, completed, madeFolders);
    cleanUp(work);
    throw error;
  }
  try {
    cleanUp(work);
  } catch {
    // The change is made, so it must not be reported as failed. The next `recover` removes the work folder.
  }
}
