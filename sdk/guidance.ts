import type { Contact } from "./contact.ts";
import type { Color, Draw } from "./draw.ts";
import type { CheckedParams, Params, ParamValues } from "./params.ts";
import type { Player } from "./player.ts";
import type { Rocket } from "./rocket.ts";
import type { World } from "./world.ts";

/**
 * The hardware that a mod asks for. The match's rules clamp it, and an edit affects new shots only. Under `advanced`,
 * speed and fuse are paid for in warhead, and salvo and lifetime in agility.
 */
export interface Airframe {
  /** Launch speed, in units a second. Under `advanced` it is the top speed too. Default: 900. */
  readonly speed?: number;
  /** Seconds until the rocket explodes by itself. Default: 10. */
  readonly lifetime?: number;
  /** Rockets in one shot. They leave together and share the shot's damage. Default: 1. */
  readonly salvo?: number;
  /** Explodes at closest approach when that is within this distance of an enemy's edge. Default: 0, no fuse. */
  readonly fuse?: number;
  /** What sets off the fuse. Default: `"player"`. */
  readonly fuseOn?: Contact["kind"];
  /** What a wall does to the rocket. A stuck rocket is still, and its hooks, fuse and lifetime go on. Default: `"explode"`. */
  readonly onWall?: "explode" | "bounce" | "stick";
  /** The colour of the trail. Default: one picked from the mod's id. */
  readonly color?: Color;
}

/** How a rocket ended. */
export interface Outcome {
  /**
   * - `"hit"`: it struck a player.
   * - `"wall"`: it struck a wall or the edge of the arena.
   * - `"detonated"`: by its fuse or by `rocket.detonate()`.
   * - `"expired"`: its lifetime ran out.
   * - `"shot-down"`: an enemy destroyed it.
   * - `"split"`: by `rocket.split()`, with no blast.
   */
  readonly reason: "hit" | "wall" | "detonated" | "expired" | "shot-down" | "split";
  /** The enemy that it hurt most, as the blast left them (a `health` of 0 is a kill), or null if it hurt none. */
  readonly victim: Contact | null;
}

/** What every hook is given. Name it to type a helper function. */
export interface HookContext<State = object, Shared = object, Values = object> {
  readonly rocket: Rocket;
  readonly world: World;
  /** This rocket's own memory. Change its fields freely. */
  readonly state: State;
  /** The memory of all this mod's rockets on this rocket's team. */
  readonly shared: Shared;
  /** The params' values now. They follow the player's controls, in mid-flight too. */
  readonly params: Values;
  readonly draw: Draw;
  /** Seconds since this hook last ran for this rocket. The first time, it is the rocket's age: 0 at launch. */
  readonly elapsed: number;
}

/** What `end` is given. */
export interface EndContext<State = object, Shared = object, Values = object>
  extends HookContext<State, Shared, Values> {
  readonly outcome: Outcome;
}

/** What a pilot's hooks are given. Name it to type a helper function. */
export interface PilotContext<State = object, Shared = object, Values = object> {
  readonly player: Player;
  readonly world: World;
  /** This pilot's own memory. It lasts through the player's lives. */
  readonly state: State;
  /** The memory that the pilot has in common with all this mod's rockets on its team. */
  readonly shared: Shared;
  readonly params: Values;
  readonly draw: Draw;
  /** Seconds since this hook last ran for this pilot, including any time spent dead. The first time, it is 0. */
  readonly elapsed: number;
}

/** A hook gives its orders through `rocket` or `player`. It cannot be async or a generator, and returns nothing. */
// biome-ignore lint/suspicious/noConfusingVoidType: plain `void` would accept any result, a promise too.
export type Hook<Context> = (context: Context) => void | undefined;

/** A mod's code for the player. Its hooks run while the player is alive, before anyone moves. Every member is optional. */
export interface Pilot<State extends object = object, Shared = object, Values = object> {
  /** Makes the pilot's own memory. It is pure, and survives a reload as a rocket's `state` does. */
  readonly state?: () => State;

  /** Seconds between calls of `think`, rounded to whole ticks; or a function of the params. Default: every tick. */
  readonly thinkEvery?: number | ((params: Values) => number);

  /** Runs at the start and then every `thinkEvery` seconds. The place for planning. */
  readonly think?: Hook<NoInfer<PilotContext<State, Shared, Values>>>;

  /** Runs every tick, after `think`. */
  readonly tick?: Hook<NoInfer<PilotContext<State, Shared, Values>>>;
}

/** A guidance law. Every member is optional. */
export interface Guidance<
  Declared extends Params = Params,
  State extends object = object,
  Shared extends object = object,
  PilotState extends object = object,
> {
  /** The rocket's speed, lifetime, salvo, fuse and colour; or a function that makes them from the params. */
  readonly airframe?: Airframe | ((params: NoInfer<ParamValues<Declared>>) => Airframe);

  /**
   * Values that can be tuned in the game and from the command line.
   *
   * @example
   * params: {
   *   gain: { default: 3, min: 1, max: 6, help: "How hard to turn" },
   *   mode: { default: "lead", choices: ["lead", "chase"] },
   *   weave: false,
   * }
   */
  readonly params?: Declared & NoInfer<CheckedParams<Declared>>;

  /** Named sets of param values. A param that a preset leaves out takes its default. */
  readonly presets?: { readonly [name: string]: NoInfer<Partial<ParamValues<Declared>>> };

  /**
   * Makes one rocket's own memory. It must be pure: set what depends on the rocket in `launch`.
   * A reload keeps each field, unless you edited that field's initial value.
   *
   * @example
   * state: () => ({ target: null as number | null })
   */
  readonly state?: () => State;

  /** Makes the memory of all this mod's rockets and pilots on one team. It is pure, and survives a reload as `state` does. */
  readonly shared?: () => Shared;

  /** Seconds between calls of `think`, rounded to whole ticks; or a function of the params. Default: every tick. */
  readonly thinkEvery?: number | ((params: NoInfer<ParamValues<Declared>>) => number);

  /** Runs once for each new rocket, before its first `think`. The fragments of a `split` are new rockets too. */
  readonly launch?: Hook<NoInfer<HookContext<State, Shared, ParamValues<Declared>>>>;

  /** Runs at launch and then every `thinkEvery` seconds. The place for choosing targets and planning. */
  readonly think?: Hook<NoInfer<HookContext<State, Shared, ParamValues<Declared>>>>;

  /** Runs every tick, after `think` and before the rocket moves. The place for steering. */
  readonly tick?: Hook<NoInfer<HookContext<State, Shared, ParamValues<Declared>>>>;

  /** Runs once when the rocket has ended. Commands do nothing here. */
  readonly end?: Hook<NoInfer<EndContext<State, Shared, ParamValues<Declared>>>>;

  /** Runs once for each rocket in flight when a new version of the mod takes it over. */
  readonly reloaded?: Hook<NoInfer<HookContext<State, Shared, ParamValues<Declared>>>>;

  /**
   * Code for the player, which fires this mod's rockets. It has the mod's `params`, `shared` and budget.
   *
   * @example
   * pilot: {
   *   tick({ player }) {
   *     const enemy = player.nearest();
   *     if (!enemy) return;
   *     player.aim(enemy.position);
   *     player.fire();
   *   },
   * }
   */
  readonly pilot?: Pilot<PilotState, NoInfer<Shared>, NoInfer<ParamValues<Declared>>>;
}

/**
 * Declares a guidance law, and infers the types of its `state`, `shared` and `params`.
 * Make the result the mod's default export.
 *
 * @example
 * export default defineGuidance({
 *   tick({ rocket }) {
 *     const [target] = rocket.scan({ limit: 1 });
 *     if (target) rocket.steerTo(target.position);
 *   },
 * });
 */
export function defineGuidance<
  const Declared extends Params = Record<never, never>,
  State extends object = Record<never, never>,
  Shared extends object = Record<never, never>,
  PilotState extends object = Record<never, never>,
>(guidance: Guidance<Declared, State, Shared, PilotState>): Guidance<Declared, State, Shared, PilotState> {
  return guidance;
}
