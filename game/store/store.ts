/**
 * The mod store: the user's mods layered over the shipped mods, with one set of rules for changing them. A subclass
 * only reads and writes, on disk or in the browser. A store lists the mods once, when it is opened, so open a new store
 * for each operation.
 */
import {
  brokenLinks,
  type CompiledMod,
  caseKey,
  digestsOf,
  type Engine,
  InputError,
  inMiB,
  linkMod,
  MAX_UNPACKED_BYTES,
  type ModSource,
  type Pack,
  type PackedMod,
  type PackInfo,
  type ParamValues,
  pathInMods,
  suggest,
  whyInvalidId,
} from "#runtime";
import type { ModEdit, ModReplacement, StoreChange } from "./changes.ts";
import { buildPack, checkPack } from "./export.ts";
import { describeInstall, type InstallPreview, type InstallStep } from "./install.ts";
import { checkScenarios } from "./mod-scenarios.ts";
import { type NewDefaults, packWithDefaults, type TunedParams, withDefaults } from "./new-defaults.ts";
import { differences, receiptFor } from "./receipts.ts";
import { type KeptVersion, recordAfter, recordBefore } from "./recording.ts";
import { withId } from "./renaming.ts";
import { looksShipped } from "./shipped.ts";
import { planEviction, type StoredMod } from "./stored-mod.ts";
import type { VersionStorage } from "./versions.ts";

export interface Installation {
  readonly preview: InstallPreview;
  /** Returns what `ModStore.commit` does. */
  commit(force: boolean): Promise<string[]>;
}

export interface KeptDefaults extends Pick<NewDefaults, "kept" | "refusals"> {
  /** Sentences that say what was written where. */
  readonly notes: readonly string[];
}

export interface Written {
  /** A sentence for each thing that was displaced. */
  readonly notes: readonly string[];
  /** Opens the store as the changes have left it. */
  reopen(): ModStore;
}

/** The change would lose the user's work or break a mod, and was not forced. The caller says how to force it. */
export class NeedsForceError extends InputError {}

/** The mods changed between opening a store and committing to it, so the plan was made from old facts. */
export class StaleStoreError extends InputError {
  constructor() {
    super("Nothing was changed, because something else keeps changing the mods. Try again.");
  }
}

const MAX_ATTEMPTS = 8;

/** Runs a change again if another process or tab got in first. `change` must open a new store each time. */
export async function retryIfStale<Result>(change: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await change();
    } catch (error) {
      if (!(error instanceof StaleStoreError) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** Returns `after` with only the files that it does not share with `before`. */
function changedFiles(before: PackedMod, after: PackedMod): PackedMod {
  return { ...after, files: new Map([...after.files].filter(([path, bytes]) => bytes !== before.files.get(path))) };
}

export abstract class ModStore<Stored extends StoredMod = StoredMod> {
  /** The shipped mods are read-only. A user's mod shadows a shipped mod with the same id. */
  protected abstract readonly shipped: ReadonlyMap<string, Stored>;
  protected abstract readonly own: ReadonlyMap<string, Stored>;
  /** Whether to install a mod that is identical to the shipped mod with its id. */
  protected abstract readonly copiesShipped: boolean;
  abstract readonly versions: VersionStorage;
  /** The versions that hold what the last commit deleted or replaced. */
  kept: readonly KeptVersion[] = [];
  /** Called as soon as a commit has changed the mods, and before their new versions are recorded. */
  onWritten: (() => void) | undefined;
  private readonly compiled = new Map<string, CompiledMod>();

  /** Returns every top-level name in the user's storage, whether or not it belongs to a mod. */
  protected abstract names(): string[];
  protected abstract compileSource(source: ModSource): CompiledMod;
  /** Makes all of the changes or none. Throws a StaleStoreError if need be. */
  protected abstract write(changes: readonly StoreChange[]): Promise<Written>;
  /** Makes versions of the backups that earlier releases kept. It never fails, and does nothing the second time. */
  abstract importBackups(): Promise<void>;
  /** Throws a StaleStoreError if a refusal could come from having seen another change half made. */
  protected checkCurrent(): void {}

  /** Whether this mod of the user's is known to differ from when the store was opened. */
  hasChanged(_id: string): boolean {
    return false;
  }

  /** Whether an outside editor may be in the middle of saving this mod. */
  looksHalfSaved(_id: string): boolean {
    return false;
  }

  /** The store's only way to write. Returns a sentence for each thing that the user gave up, to say where it is kept. */
  async commit(planned: readonly StoreChange[]): Promise<string[]> {
    const { changes, kept } = await recordBefore(this, planned);
    const { notes, reopen } = await this.write(changes);
    this.kept = kept;
    this.onWritten?.();
    // The change is made, so it neither waits for its version nor fails with it. The next commit would record it.
    (async (): Promise<void> => recordAfter(reopen(), changes))().catch(() => {});
    return [...kept.map(({ note }) => note), ...notes];
  }

  /** Says why a page may not write to the user's mod, or to these paths inside it. */
  whyPageCannotWrite(_id: string, _paths: readonly string[] = []): string | undefined {
    return undefined;
  }

  /** Turns a path relative to the store, as found in a fault, into the path to show the user. */
  pathOf(file: string): string {
    return file;
  }

  list(): string[] {
    return [...new Set([...this.shipped.keys(), ...this.own.keys()])].sort();
  }

  protected lookUp(id: string): Stored | undefined {
    return this.own.get(id) ?? this.shipped.get(id);
  }

  get(id: string): Stored {
    const stored = this.lookUp(id.normalize("NFC"));
    if (!stored) throw new InputError(`There is no mod "${id}". ${suggest(id, this.list())}`);
    return stored;
  }

  isShipped(id: string): boolean {
    return !this.own.has(id);
  }

  /** Whether the user has a mod with this id, of their own making or from a pack. */
  isOwn(id: string): boolean {
    return this.own.has(id) && !this.isShipped(id);
  }

  /** Whether this is a shipped mod that is stored among the user's, as in a checkout. */
  isShippedInPlace(id: string): boolean {
    return this.own.has(id) && this.isShipped(id);
  }

  /** Whether the user's mod is a copy of the shipped mod that it shadows, as `keepDefaults` makes. */
  isCopyOfShipped(id: string): boolean {
    const own = this.own.get(id);
    if (!own || !this.shipped.has(id)) return false;
    return own.isCopyOfSite === true || looksShipped(id, this.compile(id)?.manifest.name);
  }

  /** Returns the mod compiled, and not yet linked. */
  readonly compile = (id: string): CompiledMod | undefined => {
    const stored = this.lookUp(id);
    if (stored && !this.compiled.has(id)) this.compiled.set(id, stored.compile());
    return this.compiled.get(id);
  };

  /** Returns the mod compiled, and linked to its libraries. */
  readonly find = (id: string): CompiledMod => linkMod(this.compile(this.get(id).id) as CompiledMod, this.compile);

  /** Like `find`, but looks past a user's mod that shadows a shipped one. */
  readonly findShipped = (id: string): CompiledMod => {
    const stored = this.shipped.get(id);
    return stored ? linkMod(stored.compile(), (wanted) => this.shipped.get(wanted)?.compile()) : this.find(id);
  };

  unlinked(): Map<string, CompiledMod> {
    return new Map(this.list().map((id) => [id, this.compile(id) as CompiledMod]));
  }

  /** The user's files and folders that a mod with this id would collide with, on any operating system. */
  private namesTakenBy(id: string): string[] {
    const spellings = ["", ".ts", ".js", ".mts", ".mjs"].map((ending) => caseKey(id + ending));
    return this.names().filter((name) => spellings.includes(caseKey(name)));
  }

  /** @param except The name of a file or folder that is about to make way. */
  checkNewId(id: string, except?: string): void {
    const objection = whyInvalidId(id);
    if (objection) throw new InputError(`The id "${id}" ${objection}. Choose another, such as "my-rocket".`);
    const taken = this.namesTakenBy(id).find((name) => name !== except);
    if (taken) throw new InputError(`${this.pathOf(taken)} is already there, and is left as it is. Choose another id.`);
  }

  /**
   * Writes these files into the user's mod, creating the mod if need be, and deletes the `removed` paths. The mod's
   * other files and receipt are kept. Returns what `commit` does.
   */
  async save(
    mod: PackedMod,
    removed: readonly string[] = [],
    toKeep: Pick<ModEdit, "lost" | "discarded" | "unedited"> = {},
  ): Promise<string[]> {
    const { discarded = [] } = toKeep;
    // Text that is only discarded takes no place, so nothing that has the name is in its way.
    if (!this.own.has(mod.id)) this.checkNewId(mod.id, mod.files.size === 0 ? mod.id : undefined);
    const badPath = [...mod.files.keys(), ...removed, ...discarded.map(([path]) => path)].find((path) =>
      path.split(/[\\/]/).some((part) => /^\.{0,2}$/.test(part)),
    );
    if (badPath !== undefined) throw new InputError(`"${badPath}" is not a path inside the mod.`);
    return this.commit([{ kind: "edit", id: mod.id, written: mod, removed, ...toKeep }]);
  }

  async rename(id: string, newId: string): Promise<void> {
    const stored = this.get(id);
    if (this.isShipped(id)) throw new InputError(`${id} is shipped with the game, and cannot be renamed. Copy it.`);
    if (this.lookUp(newId)) throw new InputError(`There is a mod "${newId}" already. Choose another id.`);
    this.checkNewId(newId, stored.name);
    const users = [...this.unlinked()].filter(([, { manifest }]) => Object.hasOwn(manifest.dependencies ?? {}, id));
    if (users.length > 0)
      throw new InputError(`${id} keeps its id, since ${users.map(([user]) => user).join(" and ")} would lose it.`);
    const before = this.readWithinLimit(id);
    const written = changedFiles(before, withId(before, newId));
    const objection = this.whyPageCannotWrite(id, before.isLone ? [] : [...written.files.keys()]);
    if (objection) throw new InputError(objection);
    // The receipt goes on saying that the mod is someone else's. With no files listed, the mod counts as edited.
    const pack = stored.receipt()?.pack ?? (this.isCopyOfShipped(id) ? id : undefined);
    const receipt = pack === undefined ? undefined : { ...receiptFor(pack, before), files: {} };
    await this.commit([{ kind: "edit", id: stored.id, written, receipt: receipt ?? null, removed: [] }]);
  }

  /** Writes tuned values into the mod's source as its defaults. A shipped mod is copied to the user's mods for that. */
  async keepDefaults(engine: Engine, id: string, values: ParamValues): Promise<KeptDefaults> {
    const isCopy = !this.own.has(id);
    const before = isCopy ? this.readWhole(id) : this.get(id).read();
    const build = (source: ModSource): CompiledMod => linkMod(this.compileSource(source), this.compile);
    const { mod, kept, refusals } = withDefaults(engine, before, values, build);
    const changed = changedFiles(before, mod);
    if (changed.files.size === 0)
      return { kept, refusals, notes: refusals.length > 0 ? [] : ["Those are the defaults already."] };
    await this.save(isCopy ? mod : changed);
    const notes = [...changed.files.keys()].map(
      (path) => `Wrote the new defaults in ${this.pathOf(pathInMods(mod, path))}.`,
    );
    return {
      kept,
      refusals,
      notes: isCopy ? [...notes, `That is your own copy, and it replaces the shipped ${id}.`] : notes,
    };
  }

  /** Checks a pack, and works out what installing it would do. Nothing is written until `commit`. */
  prepareInstall(engine: Engine, pack: Pack): Installation {
    const present = this.unlinked();
    const incoming = checkPack(engine, pack, present, (source) => this.compileSource(source));
    const steps = pack.mods.map((mod): InstallStep & ModReplacement => {
      const { id } = mod;
      const own = this.own.get(id);
      const current = this.copiesShipped ? own : this.lookUp(id);
      const changes = current ? differences(digestsOf(current.read()), digestsOf(mod)) : [];
      const taken = current && changes.length === 0 ? undefined : this.namesTakenBy(id);
      return {
        kind: "replace",
        id,
        changes,
        action: !taken ? "unchanged" : taken.length > 0 ? "replace" : "new",
        before: present.get(id)?.manifest,
        after: (incoming.get(id) as CompiledMod).manifest,
        formerPack: own?.receipt()?.pack,
        evictions: (taken ?? []).map((name) =>
          own?.name === name ? planEviction(name, own, this.isShipped(id)) : planEviction(name, undefined),
        ),
        added: { mod, receipt: receiptFor(pack.name, mod) },
      };
    });
    const objections = [
      ...steps
        .flatMap(({ evictions }) => evictions)
        .flatMap(({ objection }) => (objection ? `It would replace a mod, and ${objection}.` : [])),
      ...brokenLinks(present, new Map([...present, ...incoming])).map((reason) => `It would break a mod: ${reason}`),
    ];
    return {
      preview: describeInstall(pack, steps, objections),
      commit: async (force) => {
        if (objections.length > 0 && !force) {
          this.checkCurrent();
          throw new NeedsForceError(`Nothing was installed. ${objections.join(" ")}`);
        }
        const changing = steps.filter(({ action }) => action !== "unchanged");
        return changing.length > 0 ? this.commit(changing) : [];
      },
    };
  }

  /** Even `force` does not remove a mod that another mod needs. Returns what `commit` does. */
  async remove(ids: readonly string[], force: boolean): Promise<string[]> {
    const before = this.unlinked();
    const after = new Map(before);
    const changes = ids.map((id): ModReplacement => {
      if (this.isShipped(id))
        throw new InputError(
          `${id} is shipped with the game, and cannot be removed. You can turn it off on the game's mods screen.`,
        );
      const shadowed = this.shipped.get(id);
      if (shadowed) after.set(id, shadowed.compile());
      else after.delete(id);
      return { kind: "replace", id, evictions: [planEviction(this.get(id).name, this.get(id))] };
    });
    const broken = brokenLinks(before, after).map((reason) => reason.replace(/, which is not installed\.$/, "."));
    if (broken.length > 0) {
      const [what, them] = broken.length > 1 ? ["other mods", "those mods"] : ["another mod", "that mod"];
      throw new InputError(
        `Nothing was removed, since it would break ${what}: ${broken.join(" ")} Remove ${them} first.`,
      );
    }
    const objection = changes.flatMap(({ evictions }) => evictions).find(({ objection }) => objection)?.objection;
    if (objection && !force) throw new NeedsForceError(`Nothing was removed: ${objection}.`);
    return this.commit(changes);
  }

  readWithinLimit(id: string): PackedMod {
    if (this.get(id).size > MAX_UNPACKED_BYTES)
      throw new InputError(`${id} is over a pack's limit of ${inMiB(MAX_UNPACKED_BYTES)}.`);
    return this.get(id).read();
  }

  /** Reads a mod in order to copy it, and throws if the copy would lack any file. */
  readWhole(id: string): PackedMod {
    const { whyIncomplete } = this.get(id);
    if (whyIncomplete) throw new InputError(`${id} cannot be copied whole: ${whyIncomplete}.`);
    return this.readWithinLimit(id);
  }

  /** Gathers these mods and every library that they need. */
  pack(engine: Engine, names: readonly string[], info: Partial<PackInfo> = {}, tuned: TunedParams = {}): Pack {
    const filesOf = (id: string): PackedMod => {
      const mod = this.readWhole(id);
      checkScenarios(mod, (file) => this.pathOf(file));
      return mod;
    };
    const ids = [...new Set(names.map((name) => this.get(name).id))];
    const pack = buildPack(engine, ids, { find: this.find, filesOf }, info);
    return packWithDefaults(engine, pack, tuned, (source) => this.compileSource(source));
  }
}
