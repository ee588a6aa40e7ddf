/** `world`: nothing is fetched from the host until a mod asks for it. */
import type { PlayerContact, RaycastOptions, RayHit, Rect, RocketContact, VecLike, World } from "../../../sdk/index.ts";
import { LISTS } from "../../bindings/constants.ts";
import { blockedByCode, checkPoint, refuse } from "./arguments.ts";
import { host, shortcut } from "./host.ts";

const { freeze } = Object;

/** The host writes these. Each changes when some of the lists are out of date. */
export const stamps = { moment: 0, terrain: 0 };

/** All of a mod's rockets share one frozen copy of a list, until its stamp changes. */
function cachedList<Item>(list: number, stamp: keyof typeof stamps): () => readonly Item[] {
  let items: readonly Item[] = [];
  let madeAt = -1;
  return () => {
    if (madeAt !== stamps[stamp]) {
      items = freeze(host.list(list) as Item[]);
      madeAt = stamps[stamp];
    }
    return items;
  };
}

const players = cachedList<PlayerContact>(LISTS.players, "moment");
const rockets = cachedList<RocketContact>(LISTS.rockets, "moment");
const walls = cachedList<Rect>(LISTS.walls, "terrain");
const bounds = cachedList<Rect>(LISTS.bounds, "terrain");

export const world: World = freeze({
  // The host writes these two.
  time: 0,
  dt: 0,
  get walls(): readonly Rect[] {
    return walls();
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
    return host.opsLeft();
  },

  find: shortcut("find", (id) =>
    typeof id === "number" ? undefined : refuse("world.find", "an id, null or undefined", id),
  ),

  raycast(from: VecLike, to: VecLike, options?: RaycastOptions): RayHit | undefined {
    checkPoint("world.raycast", from);
    checkPoint("world.raycast", to);
    const radius = options?.radius ?? 0;
    if (!Number.isFinite(radius) || radius < 0) refuse("world.raycast", "a radius of 0 or more", radius);
    return host.raycast(from.x, from.y, to.x, to.y, radius, blockedByCode("world.raycast", options?.blockedBy));
  },
});
