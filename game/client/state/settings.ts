/** The settings in localStorage. A bad field falls back to its default, and fields from a later release are kept. */

import * as v from "valibot";
import { paramValueSchema } from "#runtime";
import { FIGURE_NAMES, MEDALS } from "../../lab/scenarios/scenario-schema.ts";
import { MAX_BOTS, MODES } from "../../sim/game-modes.ts";
import { RULESET_NAMES } from "../../sim/rules.ts";
import { SKILLS } from "../../sim/setup.ts";
import { makeReactive } from "./reactive.ts";

const SETTINGS_KEY = "rocketthink";
const SETTINGS_FORMAT = 1;

const integerIn = (min: number, max: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

const matchSchema = v.object({
  mode: v.fallback(v.picklist(MODES), "deathmatch"),
  ruleset: v.fallback(v.picklist(RULESET_NAMES), "classic"),
  map: v.fallback(v.string(), "courtyard"),
  skill: v.fallback(v.picklist(SKILLS), "normal"),
  bots: v.fallback(integerIn(1, MAX_BOTS), 3),
  fragLimit: v.fallback(integerIn(0, 1000), 15),
  minutes: v.fallback(integerIn(0, 60), 10),
});

const progressSchema = v.object({
  medal: v.fallback(v.nullable(v.picklist(MEDALS)), null),
  /** The best value of the challenge's figure that came with that medal. */
  value: v.fallback(v.nullable(v.number()), null),
  /** How many hints have been shown. */
  hints: v.fallback(v.number(), 0),
  /** The id of the mod that was made for the challenge. */
  mod: v.fallback(v.string(), ""),
});

/** What each save is measured on. */
const objectiveSchema = v.object({
  kind: v.fallback(v.picklist(["arena", "nothing", "scenarios", "fight"]), "arena"),
  /** The scenarios. None means the standard ones. */
  names: v.fallback(v.array(v.string()), []),
  against: v.fallback(v.string(), ""),
  ruleset: v.fallback(v.nullable(v.picklist(RULESET_NAMES)), null),
  figure: v.fallback(v.nullable(v.picklist(FIGURE_NAMES)), null),
});

/** The settings that name mods. Each exported site keeps its own, because the sites of one host share storage. */
const modChoicesSchema = v.object({
  /** The id of the selected mod. Empty until the player chooses a mod. */
  mod: v.fallback(v.string(), ""),
  disabled: v.fallback(v.array(v.string()), []),
  /** The mods that the player has picked for "Watch mods fight". */
  fighters: v.fallback(v.array(v.string()), []),
  /** The mod whose pilot the player fights. Empty for the built-in bots. */
  opponent: v.fallback(v.string(), ""),
  /** Keyed by the challenge's name. Under `play`, this has only what was not written straight to the mods folder. */
  challenges: v.fallback(v.record(v.string(), v.fallback(progressSchema, v.parse(progressSchema, {}))), {}),
  /** The param values that the player has tuned, keyed by mod id. */
  params: v.fallback(v.record(v.string(), v.fallback(v.record(v.string(), paramValueSchema), {})), {}),
  objective: v.fallback(objectiveSchema, v.parse(objectiveSchema, {})),
  /** The number of the named version that each save is measured against, keyed by mod id. */
  baselines: v.fallback(v.record(v.string(), v.number()), {}),
});

const settingsSchema = v.looseObject({
  format: v.fallback(v.number(), SETTINGS_FORMAT),
  ...modChoicesSchema.entries,
  /** Keyed by the site's path. A site with no entry starts from the choices above. */
  sites: v.fallback(v.record(v.string(), modChoicesSchema), {}),
  /** The player's name in hosted matches. */
  name: v.fallback(v.string(), ""),
  /** The stamps of the zips in the mods folder that have already been offered for installation. */
  offeredZips: v.fallback(v.array(v.string()), []),
  /** Whether the workbench is open. Null until the player chooses, and until then the window's width decides. */
  workbench: v.fallback(v.nullable(v.boolean()), null),
  /** The editor's width, as a share of what it and the arena have together. */
  editorShare: v.fallback(v.number(), 0.46),
  /** The site that shared links lead to. Empty for none, and null until the player has been asked. */
  shareAddress: v.fallback(v.nullable(v.string()), null),
  match: v.fallback(matchSchema, v.parse(matchSchema, {})),
  /** The key bindings that the player has changed, keyed by action. */
  keys: v.fallback(v.record(v.string(), v.string()), {}),
  muted: v.fallback(v.boolean(), false),
  /** Null until the player chooses, and until then the system's setting decides. */
  reducedMotion: v.fallback(v.nullable(v.boolean()), null),
  drawing: v.fallback(v.boolean(), false),
  ceasefire: v.fallback(v.boolean(), false),
  followShots: v.fallback(v.boolean(), false),
});

export type Settings = v.InferOutput<typeof settingsSchema>;

export function parseSettings(json: string | null): Settings {
  try {
    return v.parse(settingsSchema, JSON.parse(json ?? "{}"));
  } catch {
    return v.parse(settingsSchema, {});
  }
}

/** If the browser refuses storage, the settings last only until the page closes. */
class SettingsStore {
  current: Settings = this.read() ?? parseSettings(null);

  private site: string | undefined;

  constructor() {
    makeReactive(this, "current");
  }

  useSite(path: string): void {
    this.site = path;
    this.current = { ...this.current, ...this.current.sites[path] };
  }

  private changed(stored: Settings, change: (settings: Settings) => Partial<Settings>): Settings {
    if (this.site === undefined) return { ...stored, ...change(stored) };
    const seen = { ...stored, ...stored.sites[this.site] };
    const next = { ...seen, ...change(seen) };
    const sites = { ...stored.sites, [this.site]: v.parse(modChoicesSchema, next) };
    return { ...next, ...v.parse(modChoicesSchema, stored), sites };
  }

  private read(): Settings | undefined {
    try {
      return parseSettings(localStorage.getItem(SETTINGS_KEY));
    } catch {
      return undefined;
    }
  }

  /** The change is also applied to what is stored now, so that two tabs do not undo each other. */
  update(change: (settings: Settings) => Partial<Settings>): void {
    this.current = { ...this.current, ...change(this.current) };
    const stored = this.read();
    try {
      if (stored) localStorage.setItem(SETTINGS_KEY, JSON.stringify(this.changed(stored, change)));
    } catch {
      // The storage is full, so the change lasts only until the page closes.
    }
  }

  toggle(name: "drawing" | "ceasefire" | "followShots" | "muted"): void {
    const value = !this.current[name];
    this.update(() => ({ [name]: value }));
  }
}

export const settings = new SettingsStore();
