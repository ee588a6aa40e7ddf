/** `world`: nothing is fetched from the host until a mod asks for it. */
import type {
  Contact,
  PlayerContact,
  RaycastOptions,
  RayHit,
  Rect,
  RocketContact,
  VecLike,
  World,
} from "../../../sdk/index.ts";
import { ListCode, Slot } from "../protocol.ts";
import { blockedByCode, checkPoint, refuse } from "./arguments.ts";
import { collect, host, slots } from "./host.ts";

const { freeze } = Object;

/** All of a mod's rockets share one frozen copy of a list, until the stamp in `slot` changes. */
function cachedList<Item>(list: ListCode, slot: Slot): () => readonly Item[] {
  let items: readonly Item[] = [];
  let stamp = -1;
  return () => {
    if (stamp !== slots[slot]) {
      items = freeze(collect<Item>(host.list(list)));
      stamp = slots[slot];
    }
    return items;
  };
}

const players = cachedList<PlayerContact>(ListCode.Players, Slot.Moment);
const rockets = cachedList<RocketContact>(ListCode.Rockets, Slot.Moment);
const walls = cachedList<Rect>(ListCode.Walls, Slot.Terrain);
const bounds = cachedList<Rect>(ListCode.Bounds, Slot.Terrain);

export const world: World = freeze({
  get time(): number {
    return slots[Slot.Time];
  },
  get dt(): number {
    return slots[Slot.Dt];
  },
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
    host.opsLeft();
    return slots[Slot.Answer];
  },

  find(id: number | null | undefined): Contact | undefined {
    if (typeof id === "number") return host.find(id);
    return id === null || id === undefined ? undefined : refuse("world.find", "an id, null or undefined", id);
  },

  raycast(from: VecLike, to: VecLike, options?: RaycastOptions): RayHit | undefined {
    checkPoint("world.raycast", from);
    checkPoint("world.raycast", to);
    const radius = options?.radius ?? 0;
    if (!Number.isFinite(radius) || radius < 0) refuse("world.raycast", "a radius of 0 or more", radius);
    return host.raycast(from.x, from.y, to.x, to.y, radius, blockedByCode("world.raycast", options?.blockedBy));
  },
});
