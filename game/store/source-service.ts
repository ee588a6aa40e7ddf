/** The operations of the page's editor. A server offers them over HTTP, and an exported site runs them in a worker. */

import * as v from "valibot";
import { fields, InputError, integerFrom, listOf, MAX_SOURCE_FILES, type PackedMod, rootOf, text } from "#runtime";
import { type ModOrigin, newMod } from "./new-mod.ts";
import { recordMods } from "./recording.ts";
import { type ModStore, retryIfStale } from "./store.ts";
import {
  checkEdits,
  conflictsOf,
  type FileEdit,
  givenUpBy,
  textFilesOf,
  windows1252FilesOf,
  writtenFiles,
} from "./text-edits.ts";
import {
  createVersionQueries,
  forgetVersions,
  nameVersion,
  restoreVersion,
  type VersionQueries,
} from "./version-service.ts";

export interface ModText {
  /** The mod's text files, keyed by path inside the mod. */
  readonly files: Readonly<Record<string, string>>;
  /** The paths of the files that are not Unicode, and so were read as Windows-1252. */
  readonly windows1252?: readonly string[];
  /** A shipped mod is never written to: saving makes a copy. */
  readonly isShipped: boolean;
  /** Why the page may not write to the mod, if it may not. */
  readonly whyReadOnly?: string | undefined;
}

export interface WriteResult {
  /** The paths of the files that have changed since their edits began. If there are any, nothing was written. */
  readonly conflicts: readonly string[];
  /** A sentence for each thing that the edits gave up, which says where it is kept. */
  readonly notes: readonly string[];
}

/** A mod that was deleted while it was being edited is made again from the edits. */
function emptyMod(id: string, edits: readonly FileEdit[]): PackedMod {
  const isLone = rootOf({ id, files: Object.fromEntries(edits.map(({ path }) => [path, ""])) }) === "";
  return { id, isLone, files: new Map() };
}

async function write(store: ModStore, id: string, edits: readonly FileEdit[]): Promise<WriteResult> {
  const exists = store.list().includes(id);
  if (exists && store.isShipped(id))
    throw new InputError(`${id} is shipped with the game. Copy it, and edit the copy.`);
  const mod = exists ? store.get(id).read() : emptyMod(id, edits);
  checkEdits(mod, edits);
  const objection =
    exists &&
    store.whyPageCannotWrite(
      id,
      edits.map(({ path }) => path),
    );
  if (objection) throw new InputError(objection);
  const conflicts = conflictsOf(mod, edits);
  if (conflicts.length > 0) return { conflicts, notes: [] };
  const removed = edits.flatMap(({ path, text }) => (text === null ? path : []));
  const notes = await store.save({ ...mod, files: writtenFiles(mod, edits) }, removed, givenUpBy(mod, edits));
  return { conflicts, notes };
}

async function create(store: ModStore, id: string, origin: ModOrigin, edits: readonly FileEdit[]): Promise<void> {
  if (store.list().includes(id)) throw new InputError(`There is a mod "${id}" already. Choose another id.`);
  const { from } = origin;
  const { mod, main } = newMod(store, id, origin);
  // A lone mod's one file becomes the main file of its copy.
  const moved =
    from !== undefined && store.get(from).read().isLone ? edits.map((edit) => ({ ...edit, path: main })) : edits;
  checkEdits(mod, moved);
  const files = new Map([...mod.files, ...writtenFiles(mod, moved)]);
  for (const { path, text } of moved) if (text === null) files.delete(path);
  await store.save({ ...mod, files }, [], { unedited: mod });
}

/** Every request names the mod that is to be written, and the mod that it comes from, if any. */
export interface NamedMods {
  readonly id: string;
  readonly from?: string | undefined;
}

interface Operation<Request extends NamedMods, Result> {
  /** What a server holds a request to. */
  readonly schema: v.GenericSchema<unknown, Request>;
  run(store: ModStore, request: Request): Promise<Result>;
  /** Whether the operation changes the mod that `from` names, as well as the one that `id` does. */
  readonly changesFrom?: boolean;
}

const operation = <Request extends NamedMods, Result>(
  declared: Operation<Request, Result>,
): Operation<Request, Result> => declared;

const textOrNull = v.nullable(text);
const edits: v.GenericSchema<unknown, readonly FileEdit[]> = listOf(
  fields({
    path: text,
    base: textOrNull,
    text: textOrNull,
    discarded: v.optional(text),
    wasWindows1252: v.optional(v.boolean()),
  }),
  MAX_SOURCE_FILES,
);
export const versionNumber = integerFrom(1, Number.MAX_SAFE_INTEGER);
const answers = fields({ challenge: text, starter: v.optional(text) });

/** The changes that the editor can make. A server's routes and a site's worker both follow from this table. */
export const OPERATIONS = {
  write: operation({
    schema: fields({ id: text, edits }),
    run: (store, request) => write(store, request.id, request.edits),
  }),
  /** Makes a mod from a starter, or from a copy of another, with the edits applied. */
  create: operation({
    schema: fields({
      id: text,
      from: v.optional(text),
      copiedFrom: v.optional(text),
      answers: v.optional(answers),
      pilot: v.optional(v.boolean()),
      edits,
    }),
    run: (store, request) => create(store, request.id, request, request.edits),
  }),
  rename: operation({
    schema: fields({ id: text, from: text }),
    run: async (store, { id, from }) => store.rename(from, id),
    changesFrom: true,
  }),
  /** Returns the sentences that say where the mod is kept. */
  remove: operation({
    schema: fields({ id: text }),
    async run(store, { id }): Promise<string[]> {
      // The editor promises a way back, even for an unedited mod from a pack.
      await recordMods(store, [id]);
      return store.remove([id], true);
    },
  }),
  /** Saves a version again, or with a `path` one file of it. Returns the sentences that say where what it replaced is. */
  restore: operation({
    schema: fields({ id: text, number: versionNumber, path: v.optional(text) }),
    run: (store, { id, number, path }) => restoreVersion(store, id, number, { path, isFromPage: true }),
  }),
  /** An empty name clears the version's. */
  name: operation({
    schema: fields({ id: text, number: versionNumber, name: text }),
    run: (store, { id, number, name }) => nameVersion(store, id, number, name),
  }),
  /** Deletes the versions of a deleted mod. */
  forget: operation({
    schema: fields({ id: text }),
    run: (store, { id }) => forgetVersions(store, id),
  }),
};

export type OperationName = keyof typeof OPERATIONS;
export type RequestOf<Name extends OperationName> = Parameters<(typeof OPERATIONS)[Name]["run"]>[1];
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]["run"]>>;

export interface SourceService extends VersionQueries {
  /** Returns null if there is no such mod. */
  read(id: string): Promise<ModText | null>;
  change<Name extends OperationName>(name: Name, request: RequestOf<Name>): Promise<ResultOf<Name>>;
}

export function createSourceService(open: () => ModStore | Promise<ModStore>): SourceService {
  return {
    ...createVersionQueries(open),
    async read(id): Promise<ModText | null> {
      const store = await open();
      if (!store.list().includes(id)) return null;
      const isShipped = store.isShipped(id);
      const whyReadOnly = isShipped ? undefined : store.whyPageCannotWrite(id);
      const mod = store.readWithinLimit(id);
      return { files: textFilesOf(mod), windows1252: windows1252FilesOf(mod), isShipped, whyReadOnly };
    },
    change<Name extends OperationName>(name: Name, request: RequestOf<Name>): Promise<ResultOf<Name>> {
      const { run }: Operation<NamedMods, unknown> = OPERATIONS[name];
      return retryIfStale(async () => run(await open(), request)) as Promise<ResultOf<Name>>;
    },
  };
}
