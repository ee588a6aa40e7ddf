/**
 * A player's mods and their settings, which outlast any one match. Every mod stays loaded in the registry's match,
 * even while a range or a replay is shown, and that match is how the registry knows which versions load.
 */

import { type CompiledMod, changesSince, InputError, type ModChange, type ModReport, type ParamValues } from "#runtime";
import type { Match } from "./match.ts";
import type { Entrant, MatchInput } from "./setup.ts";

/** Something that the owner of the mods can change while a match runs. */
export type ModSetting =
  | Extract<MatchInput, { type: "params" | "drawing" | "ceasefire" }>
  | { readonly type: "liftQuarantine"; readonly id: string };

export function changesBetween(before: readonly CompiledMod[], after: readonly CompiledMod[]): ModChange[] {
  return changesSince(new Map(before.map(({ source, hash }) => [source.id, hash])), after);
}

export class ModRegistry {
  /** Called when a running mod's code or params change. */
  onChanged: ((entrant: Entrant) => void) | undefined;
  private match: Match | undefined;
  private readonly latest = new Map<string, CompiledMod>();
  private readonly tuned = new Map<string, ParamValues>();
  private readonly switches = new Map<string, MatchInput>();
  private disabled: ReadonlySet<string> = new Set();

  /** Returns the last version that loaded, or the latest version if none has. */
  readonly findMod = (id: string): CompiledMod => {
    const mod = this.match?.mods.running(id) ?? this.latest.get(id);
    if (!mod) throw new InputError(`There is no mod "${id}".`);
    if (this.disabled.has(id)) throw new InputError(`${id} is needed, and is turned off on the mods screen.`);
    return mod;
  };

  /** The latest version of every mod, including those that are turned off. */
  get mods(): CompiledMod[] {
    return [...this.latest.values()];
  }

  reports(): ModReport[] {
    return this.match?.mods.mods() ?? [];
  }

  applySwitches(match: Match): void {
    for (const input of this.switches.values()) match.apply(input);
  }

  /** Applies the switches and the tuned params to a new match. */
  applySettings(match: Match): void {
    this.applySwitches(match);
    for (const [id, values] of this.tuned) match.apply({ type: "params", id, values });
  }

  /** Loads everything into a new match, which is the registry's match from then on. */
  attach(next: Match): void {
    this.applySettings(next);
    for (const id of this.latest.keys()) for (const mod of this.versions(id)) next.apply({ type: "load", mod });
    this.match = next;
  }

  /** Gives a match from an earlier tick the present versions and params. @param ids The mods that it is to have. */
  bringUpToDate(earlier: Match, ids: readonly string[]): void {
    const loaded = this.match?.mods.latest.filter(({ source }) => ids.includes(source.id)) ?? [];
    const wanted = new Map(loaded.map((mod) => [mod.source.id, this.versions(mod.source.id, mod)]));
    for (const { source } of earlier.mods.latest)
      if (!wanted.has(source.id)) earlier.apply({ type: "unload", id: source.id });
    for (const [id, versions] of wanted) {
      const isCurrent =
        earlier.mods.running(id) === versions[0] && earlier.mods.latest.includes(versions.at(-1) as CompiledMod);
      if (!isCurrent) for (const mod of versions) earlier.apply({ type: "load", mod });
    }
    for (const [id, values] of this.tuned) earlier.apply({ type: "params", id, values });
    earlier.apply(this.switches.get("drawing") ?? { type: "drawing", enabled: false });
  }

  /** Makes a copy of the registry's match from an earlier tick the registry's match. */
  moveTo(earlier: Match): void {
    this.bringUpToDate(
      earlier,
      this.reports().map(({ id }) => id),
    );
    this.match = earlier;
  }

  /** Makes a replay's match the registry's. The replay's versions of mods fly on until they are next saved. */
  adopt(match: Match): void {
    for (const id of this.latest.keys())
      if (!match.mods.mod(id)) for (const mod of this.versions(id)) match.apply({ type: "load", mod });
    for (const id of this.disabled) match.apply({ type: "unload", id });
    this.match = match;
  }

  /** Returns the last good version and then the latest. Loading both restores the running code and any load fault. */
  private versions(id: string, latest = this.latest.get(id)): CompiledMod[] {
    return latest && !this.disabled.has(id) ? [...new Set([this.findMod(id), latest])] : [];
  }

  /** A mod that is turned off is not loaded, so none of its code runs. */
  setDisabled(ids: readonly string[]): void {
    const before = this.disabled;
    this.disabled = new Set(ids);
    for (const id of ids) if (!before.has(id)) this.match?.apply({ type: "unload", id });
    for (const id of before) for (const mod of this.versions(id)) this.load(mod);
  }

  /** Returns the changes that would turn the registry's mods into `mods`. */
  changesTo(mods: readonly CompiledMod[]): ModChange[] {
    return changesBetween(this.mods, mods);
  }

  paramsOf(id: string): ParamValues {
    return this.tuned.get(id) ?? {};
  }

  entrant(id: string): Entrant | undefined {
    const mod = this.match?.mods.running(id);
    return mod && { mod, params: this.paramsOf(id) };
  }

  /** Returns the ids of the mods that were loaded again. */
  configure(setting: ModSetting): string[] {
    if (setting.type === "liftQuarantine") return this.apply([{ type: "touched", id: setting.id }]);
    this.match?.apply(setting);
    if (setting.type !== "params") this.switches.set(setting.type, setting);
    else {
      this.tuned.set(setting.id, setting.values);
      const entrant = this.entrant(setting.id);
      if (entrant) this.onChanged?.(entrant);
    }
    return [];
  }

  /** Returns whether this version is now flying. */
  private load(mod: CompiledMod): boolean {
    const { id } = mod.source;
    if (this.disabled.has(id)) return false;
    const before = this.entrant(id);
    this.match?.apply({ type: "load", mod });
    const isFlying = this.match?.mods.running(id) === mod;
    if (isFlying && before && before.mod.hash !== mod.hash) this.onChanged?.({ ...before, mod });
    return isFlying;
  }

  /** Returns the ids of the mods that were loaded again. */
  apply(changes: readonly ModChange[]): string[] {
    return changes.flatMap((change) => {
      if (change.type === "changed") {
        this.latest.set(change.mod.source.id, change.mod);
        return this.load(change.mod) ? change.mod.source.id : [];
      }
      const { id } = change;
      if (change.type === "removed") {
        this.latest.delete(id);
        this.match?.apply({ type: "unload", id });
      }
      if (this.match?.mods.mod(id)?.status !== "quarantined") return [];
      for (const mod of this.versions(id)) this.load(mod);
      return id;
    });
  }
}
