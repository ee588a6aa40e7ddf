import { computed } from "@preact/signals";
import type { ModReport } from "#runtime";
import { looksShipped, SHIPPED_IDS } from "../../store/shipped.ts";
import { makeReactive } from "./reactive.ts";
import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** One mod for each of the number keys 1 to 9. */
const MODS_PER_PAGE = 9;

/** Whether the mod was written or installed by the user, or by whoever hosts the match or the site. */
export const isOwn = ({ id, name }: ModReport): boolean => !looksShipped(id, name);

const placeOnBar = (mod: ModReport): number => (isOwn(mod) ? -1 : SHIPPED_IDS.indexOf(mod.id));

/** Which mod the player fires. */
class SelectionStore {
  /** The mod that is selected until the player chooses one. */
  featured = "quake3";
  private pendingIds: readonly string[] = [];
  private readonly sorted = computed(() =>
    session.mods.filter(({ isLibrary }) => !isLibrary).sort((a, b) => placeOnBar(a) - placeOnBar(b)),
  );
  private readonly chosen = computed(() => {
    const withId = (wanted: string): ModReport | undefined => this.weapons.find(({ id }) => id === wanted);
    return withId(settings.current.mod) ?? withId(this.featured) ?? this.weapons[0];
  });
  private readonly chosenId = computed(() => this.selected?.id);

  constructor() {
    makeReactive(this, "featured");
    session.on("mods", () => this.selectWhenLoaded(this.pendingIds));
    session.on("reloaded", ({ ids: [id, ...others] }) => {
      if (!session.can.configureMods || id === undefined || others.length > 0) return;
      if (this.weapons.some((mod) => mod.id === id)) this.select(id);
    });
  }

  /** The mods that can be fired: the user's own, and then the shipped ones. */
  get weapons(): readonly ModReport[] {
    return this.sorted.value;
  }

  get selected(): ModReport | undefined {
    return this.chosen.value;
  }

  /** Unlike `selected`, this does not change with each of the mod's reports. */
  get id(): string | undefined {
    return this.chosenId.value;
  }

  /** The page of mods that contains the selected mod. The number keys choose from this page. */
  get page(): ModReport[] {
    const { weapons, selected } = this;
    const first = selected ? Math.floor(weapons.indexOf(selected) / MODS_PER_PAGE) * MODS_PER_PAGE : 0;
    return weapons.slice(first, first + MODS_PER_PAGE);
  }

  /** The mods on the page after this one. After the last page comes the first. */
  get nextPage(): ModReport[] {
    const { weapons, page } = this;
    const first = (weapons.indexOf(page[0] as ModReport) + page.length) % weapons.length;
    return page.length < weapons.length ? weapons.slice(first, first + MODS_PER_PAGE) : [];
  }

  turnPage(): void {
    const [first] = this.nextPage;
    if (first) this.select(first.id);
  }

  select(mod: string): void {
    settings.update(() => ({ mod }));
  }

  selectNext(step: 1 | -1): void {
    const { weapons, selected } = this;
    const next = selected && weapons.at((weapons.indexOf(selected) + step) % weapons.length);
    if (next) this.select(next.id);
  }

  /** Selects the first of these mods that can be fired, once all of them have loaded. */
  selectWhenLoaded(ids: readonly string[]): void {
    const reports = ids.map((id) => session.mods.find((mod) => mod.id === id));
    this.pendingIds = reports.includes(undefined) ? ids : [];
    const weapon = this.pendingIds.length === 0 && reports.find((report) => !report?.isLibrary);
    if (weapon) this.select(weapon.id);
  }
}

export const selection = new SelectionStore();
