/** The map format, and the maps that ship. */

import * as v from "valibot";
import {
  about,
  alsoWritten,
  FieldError,
  type FieldPath,
  fields,
  formatVersion,
  isRecord,
  listOf,
  numberFrom,
  type Point,
  parseFields,
  type Rect,
  shouldBe,
  type Terrain,
  text,
} from "#runtime";
import canyon from "./maps/canyon.json" with { type: "json" };
import courtyard from "./maps/courtyard.json" with { type: "json" };
import flats from "./maps/flats.json" with { type: "json" };
import ledges from "./maps/ledges.json" with { type: "json" };
import pillars from "./maps/pillars.json" with { type: "json" };
import stacks from "./maps/stacks.json" with { type: "json" };
import warren from "./maps/warren.json" with { type: "json" };
import { pushOut } from "./players/movement.ts";
import { PLAYER_RADIUS, type RulesetName } from "./rules.ts";
import { isDivided } from "./sides.ts";

export const MAP_FORMAT = 1;
export const MAX_COORDINATE = 1_000_000;
export const MAX_WALLS = 2000;
export const MAX_PITS = 64;
const MAX_SPAWNS = 64;

export const coordinateSchema = numberFrom(-MAX_COORDINATE, MAX_COORDINATE);
const sizeSchema = numberFrom(0, 2 * MAX_COORDINATE);
export const rectSchema = fields({ x: coordinateSchema, y: coordinateSchema, width: sizeSchema, height: sizeSchema });

export const pitsSchema = v.optional(
  about("Rectangles that stop players, and not rockets, blasts or sight.", listOf(rectSchema, MAX_PITS)),
  [],
);

export function pairOf<Item extends v.GenericSchema>(
  item: Item,
): v.GenericSchema<[v.InferInput<Item>, v.InferInput<Item>], [v.InferOutput<Item>, v.InferOutput<Item>]> {
  const pair = v.strictTuple([item, item], (issue) =>
    issue.expected === "never" ? "is one too many for [x, y]." : shouldBe("[x, y]")(issue),
  );
  const coordinate: v.GenericSchema<v.InferInput<Item>, v.InferOutput<Item>> = item;
  const point = fields({ x: coordinate, y: coordinate });
  return alsoWritten(pair, isRecord, point, ({ x, y }): [v.InferOutput<Item>, v.InferOutput<Item>] => [x, y]);
}

export const mapSchema = fields({
  $schema: v.optional(text),
  format: formatVersion(MAP_FORMAT),
  name: v.optional(text),
  bounds: about("The edge of the arena.", rectSchema),
  walls: v.optional(listOf(rectSchema, MAX_WALLS), []),
  pits: pitsSchema,
  spawns: v.optional(about("Where players appear, each as [x, y].", listOf(pairOf(coordinateSchema), MAX_SPAWNS)), []),
  pickups: v.optional(about("Where health appears, each as [x, y].", listOf(pairOf(coordinateSchema), MAX_SPAWNS)), []),
});

export interface GameMap extends Terrain {
  readonly bounds: Rect;
  readonly pits: readonly Rect[];
  readonly spawns: readonly Point[];
  readonly pickups: readonly Point[];
}

/** Throws a FieldError unless a player fits at this position. */
function checkStandingRoom(position: Point, terrain: Terrain, path: FieldPath): void {
  if (!pushOut({ ...position }, PLAYER_RADIUS, terrain)) return;
  const isInPit = pushOut({ ...position }, PLAYER_RADIUS, { walls: terrain.pits ?? [], bounds: null });
  const place = isInPit ? "in a pit" : "in a wall or outside the bounds";
  throw new FieldError(path, `is ${place}. A player has a radius of ${PLAYER_RADIUS}.`);
}

export function parseMap(json: unknown): GameMap {
  const { bounds, walls, pits, ...written } = parseFields(mapSchema, json);
  const places = (name: "spawns" | "pickups"): Point[] =>
    written[name].map(([x, y], index) => {
      checkStandingRoom({ x, y }, { bounds, walls, pits }, [name, index]);
      return { x, y };
    });
  return { bounds, walls, pits, spawns: places("spawns"), pickups: places("pickups") };
}

export const MAPS: Readonly<Record<string, GameMap>> & { courtyard: GameMap } = {
  courtyard: parseMap(courtyard),
  flats: parseMap(flats),
  pillars: parseMap(pillars),
  warren: parseMap(warren),
  canyon: parseMap(canyon),
  ledges: parseMap(ledges),
  stacks: parseMap(stacks),
};

/** The built-in maps of a fight: under `standoff` those that a pit divides, and otherwise the rest. */
export function mapNamesFor(ruleset: RulesetName = "classic"): string[] {
  return Object.entries(MAPS)
    .filter(([, map]) => isDivided(map) === (ruleset === "standoff"))
    .map(([name]) => name);
}
