/** The versions of a site's mods. They are one value in the browser's storage, apart from the mods, so a save stays small. */

import * as v from "valibot";
import { digest, InputError } from "#runtime";
import type { StorageSlot } from "./browser-store.ts";
import {
  isEmptyChange,
  type Version,
  type VersionChanges,
  type VersionIndex,
  type VersionStorage,
  versionSchema,
} from "./versions.ts";

const recordSchema = v.object({
  format: v.literal(1),
  /** Goes up with each write, so that a tab can tell that another has written. */
  revision: v.number(),
  versions: v.array(versionSchema),
  contents: v.map(v.string(), v.instance(Uint8Array)),
});

export interface VersionRecord {
  readonly format: 1;
  readonly revision: number;
  readonly versions: readonly Version[];
  readonly contents: ReadonlyMap<string, Uint8Array>;
}

type Plan = (index: VersionIndex) => VersionChanges;

const EMPTY: VersionRecord = { format: 1, revision: 0, versions: [], contents: new Map() };
const NOT_STORED =
  "This browser's storage is full or is denied to the page, so new versions last only until you close it.";

/** Throws on anything else, so that it is never overwritten. */
function parse(stored: unknown): VersionRecord {
  if (stored === undefined) return EMPTY;
  if (v.is(recordSchema, stored)) return stored;
  throw new InputError(
    "The versions in this browser are damaged, or are from a later Rocketthink, so new ones last only until you close the page.",
  );
}

const indexOf = ({ versions, contents }: VersionRecord): VersionIndex => ({
  all: () => versions,
  of: (id) => versions.filter((version) => version.id === id),
  damaged: () => [],
  content: (key) => contents.get(key),
  digestOf: digest,
  placeOf: () => "its copy in this browser",
});

/** Returns the same record if the plan changes nothing. */
function apply(record: VersionRecord, plan: Plan): VersionRecord {
  const changes = plan(indexOf(record));
  if (isEmptyChange(changes)) return record;
  const keyOf = ({ id, number }: Version): string => `${number} ${id}`;
  const gone = new Set([...changes.dropped, ...changes.put].map(keyOf));
  const versions = [...record.versions.filter((version) => !gone.has(keyOf(version))), ...changes.put];
  const contents = new Map(record.contents);
  for (const key of changes.freed) contents.delete(key);
  // Storing a view would store the whole buffer that it looks into.
  for (const [key, bytes] of changes.contents) contents.set(key, new Uint8Array(bytes));
  return { ...record, versions: versions.sort((a, b) => a.number - b.number), contents };
}

/** Holds in memory the changes that the storage refused, and tries to store them again with each later one. */
export class BrowserVersions implements VersionStorage {
  /** `record` is what the plans make of the stored record with its revision. */
  private unstored: { readonly plans: readonly Plan[]; readonly record: VersionRecord } | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly slot: StorageSlot<VersionRecord>) {}

  private enqueue<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(operation);
    this.queue = result.catch(() => {});
    return result;
  }

  private withUnstored(stored: VersionRecord): VersionRecord {
    const { plans = [], record } = this.unstored ?? {};
    return record?.revision === stored.revision ? record : plans.reduce(apply, stored);
  }

  private async read(): Promise<VersionRecord> {
    const stored = await this.slot.read().then(parse);
    return this.withUnstored(stored);
  }

  private readOrRecall(): Promise<VersionRecord> {
    return this.read().catch(() => this.unstored?.record ?? EMPTY);
  }

  open(): Promise<VersionIndex> {
    return this.enqueue(async () => indexOf(await this.readOrRecall()));
  }

  update(plan: Plan): Promise<string | undefined> {
    return this.enqueue(async () => {
      try {
        if (!this.unstored && isEmptyChange(plan(indexOf(await this.read())))) return undefined;
        await this.slot.update((stored) => {
          const record = apply(this.withUnstored(parse(stored)), plan);
          return { ...record, revision: record.revision + 1 };
        });
        this.unstored = undefined;
        return undefined;
      } catch (error) {
        const before = await this.readOrRecall();
        const record = apply(before, plan);
        if (record !== before) this.unstored = { plans: [...(this.unstored?.plans ?? []), plan], record };
        return error instanceof InputError ? error.message : NOT_STORED;
      }
    });
  }
}
