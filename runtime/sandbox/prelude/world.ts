/** The `world` object. Nothing is fetched from the host until a mod asks for it. */

import type {
  PlayerContact,
  RaycastOptions,
  RayHit,
  Rect,
  RocketContact,
  Vec,
  VecLike,
  World,
} from "../../../sdk/index.ts";
import type { ViewVersions } from "../../world/view.ts";
import { blockedByCode, checkPoint, refuse } from "./arguments.ts";
import { host, hostWrittenFields, withFallback } from "./host.ts";

const calls = host.world;
const { freeze } = Object;

export const versions = hostWrittenFields<ViewVersions, "versions">("versions");

/** A reload migrates these with `state`, so that a wall that a hook has kept is still one of `world.walls`. */
export const worldLists: Record<string, { items: readonly unknown[]; madeAt: number }> = {};

/** All of a mod's subjects share one frozen copy of a list, until its version changes. */
function cachedList<Item>(fetch: () => Item[], version: keyof ViewVersions): () => readonly Item[] {
  const list = { items: [] as readonly Item[], madeAt: -1 };
  worldLists[fetch.name] = list;
  return () => {
    if (list.madeAt !== versions[version]) {
      list.items = freeze(fetch());
      list.madeAt = versions[version];
    }
    return list.items;
  };
}

const players = cachedList(calls.players, "bodies");
const rockets = cachedList(calls.rockets, "bodies");
const walls = cachedList(calls.walls, "terrain");
const pits = cachedList(calls.pits, "terrain");
const bounds = cachedList(calls.bounds, "terrain");

export const world: World = freeze({
  ...hostWrittenFields<World, "world">("world"),
  get walls(): readonly Rect[] {
    return walls();
  },
  get pits(): readonly Rect[] {
    return pits();
  },
  get bounds(): Rect | null {
    return bounds()[0] ?? null;
  },
  get players(): readonly PlayerContact[] {
    return players();
  },
  get rockets(): readonly RocketContact[] {
    return rockets();
  },
  get opsLeft(): number {
    return calls.opsLeft();
  },

  find: withFallback(calls.find, (id) =>
    typeof id === "number" ? undefined : refuse("world.find", "an id, null or undefined", id),
  ),

  raycast(from: VecLike, to: VecLike, options?: RaycastOptions): RayHit | undefined {
    checkPoint("world.raycast", from);
    checkPoint("world.raycast", to);
    const radius = options?.radius ?? 0;
    if (!Number.isFinite(radius) || radius < 0) refuse("world.raycast", "a radius of 0 or more", radius);
    return calls.raycast(from.x, from.y, to.x, to.y, radius, blockedByCode("world.raycast", options?.blockedBy));
  },

  route(from: VecLike, to: VecLike): Vec | undefined {
    checkPoint("world.route", from);
    checkPoint("world.route", to);
    return calls.route(from.x, from.y, to.x, to.y);
  },
});
