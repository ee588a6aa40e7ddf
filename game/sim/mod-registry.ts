/**
 * A player's mods and their settings for them, which outlast any one match. All the mods are
 * loaded in the match being played, even while something else is shown, so it knows which versions are good.
 */

import { InputError } from "../../runtime/common/errors.ts";
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import type { ParamValues } from "../../runtime/loader/params.ts";
import type { Contender } from "../lab/refly.ts";
import type { ModChange } from "../server/feed-protocol.ts";
import { type CatalogueEntry, catalogueOf } from "../store/catalogue.ts";
import type { Match } from "./match.ts";
import type { MatchEvent } from "./setup.ts";

/** Changes closer together than this are one drag of a slider, and all compare with how things stood before it. */
const DRAG_GAP_MS = 700;

export class ModShelf {
  private match: Match;
  private readonly onChanged: (before: Contender, after: Contender) => void;
  private readonly latest = new Map<string, CompiledMod>();
  private readonly tuned = new Map<string, ParamValues>();
  private readonly switches = new Map<string, MatchEvent>();
  private disabled: ReadonlySet<string> = new Set();
  private drag: { before: Contender; movedAt: number } | undefined;

  /** @param onChanged Told when a mod's code or params change. */
  constructor(match: Match, onChanged: ModShelf["onChanged"] = () => {}) {
    this.match = match;
    this.onChanged = onChanged;
  }

  /** The last version that loaded, or else the one that did not. */
  readonly findMod = (id: string): CompiledMod => {
    const mod = this.match.mods.running(id) ?? this.latest.get(id);
    if (!mod) throw new InputError(`There is no mod "${id}".`);
    if (this.disabled.has(id)) throw new InputError(`${id} is needed, and is turned off on the mods screen.`);
    return mod;
  };

  standingEvents(): MatchEvent[] {
    return [
      ...this.switches.values(),
      ...[...this.tuned].map(([id, values]): MatchEvent => ({ type: "params", id, values })),
    ];
  }

  get catalogue(): CatalogueEntry[] {
    return catalogueOf([...this.latest.values()]);
  }

  /** To be loaded in turn. If the latest save does not load, the version before it then stands. */
  private versions(id: string): Set<CompiledMod> {
    const latest = this.latest.get(id);
    return new Set(latest && !this.disabled.has(id) ? [this.findMod(id), latest] : []);
  }

  /** A mod that is off is not loaded, so none of its code runs. */
  setDisabled(ids: readonly string[]): void {
    const before = this.disabled;
    this.disabled = new Set(ids);
    for (const id of ids) if (!before.has(id)) this.match.apply({ type: "unload", id });
    for (const id of before) for (const mod of this.versions(id)) this.load(mod);
  }

  /** What would turn the shelf's mods into these. */
  changesTo(mods: readonly CompiledMod[]): ModChange[] {
    const ids = new Set(mods.map(({ source }) => source.id));
    return [
      ...[...this.latest.keys()].filter((id) => !ids.has(id)).map((id): ModChange => ({ type: "removed", id })),
      ...mods
        .filter(({ source, hash }) => this.latest.get(source.id)?.hash !== hash)
        .map((mod): ModChange => ({ type: "changed", mod })),
    ];
  }

  /** Loads everything into a new match, and uses that one from now on. */
  moveTo(next: Match): void {
    for (const event of this.standingEvents()) next.apply(event);
    for (const id of this.latest.keys()) for (const mod of this.versions(id)) next.apply({ type: "load", mod });
    this.match = next;
  }

  flip(event: MatchEvent & { enabled: boolean }): void {
    this.switches.set(event.type, event);
    this.match.apply(event);
  }

  private contender(id: string): Contender | undefined {
    const mod = this.match.mods.running(id);
    return mod && { mod, values: this.tuned.get(id) ?? {} };
  }

  tune(id: string, values: ParamValues): void {
    const now = performance.now();
    const isSameDrag =
      this.drag?.before.mod === this.match.mods.running(id) && now - (this.drag?.movedAt ?? 0) < DRAG_GAP_MS;
    const before = isSameDrag ? this.drag?.before : this.contender(id);
    this.tuned.set(id, values);
    this.match.apply({ type: "params", id, values });
    this.drag = before && { before, movedAt: now };
    if (before) this.onChanged(before, { mod: before.mod, values });
  }

  /** Returns whether it is now flying. */
  private load(mod: CompiledMod): boolean {
    const { id } = mod.source;
    if (this.disabled.has(id)) return false;
    const before = this.contender(id);
    this.match.apply({ type: "load", mod });
    const isFlying = this.match.mods.running(id) === mod;
    if (isFlying && before && before.mod.hash !== mod.hash) this.onChanged(before, { ...before, mod });
    return isFlying;
  }

  /** Returns the ids of the mods that have been swapped in. */
  apply(changes: readonly ModChange[]): string[] {
    return changes.flatMap((change) => {
      if (change.type === "changed") {
        this.latest.set(change.mod.source.id, change.mod);
        return this.load(change.mod) ? change.mod.source.id : [];
      }
      const { id } = change;
      if (change.type === "removed") {
        this.latest.delete(id);
        this.match.apply({ type: "unload", id });
      }
      if (this.match.mods.mod(id)?.status !== "quarantined") return [];
      for (const mod of this.versions(id)) this.load(mod);
      return id;
    });
  }
}
