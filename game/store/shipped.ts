/** The mods that ship with the game: each one's id and name, in the order of the mod bar. */
const SHIPPED_NAMES = new Map([
  ["quake3", "Quake 3 homing"],
  ["ut2004", "UT2004 fire and forget"],
  ["lead", "Lead"],
  ["tracker", "Tracker"],
  ["swarm", "Swarm"],
  ["cluster", "Cluster"],
  ["mine", "Mine"],
  ["bouncer", "Bouncer"],
  ["wire", "Wire-guided"],
  ["pronav", "Proportional navigation"],
  ["pathfinder", "Pathfinder"],
  ["planner", "Planner"],
  ["interceptor", "Interceptor"],
  ["ut2004-seeker", "UT2004 seeker"],
  ["dumbfire", "Dumbfire"],
  ["sparring", "Sparring"],
  ["dodger", "Dodger"],
  ["evader", "Evader"],
  ["veteran", "Veteran"],
]);

export const SHIPPED_IDS: readonly string[] = [...SHIPPED_NAMES.keys()];

/** For a page, which cannot see where a mod came from. A user's mod with a shipped id is told by its other name. */
export const looksShipped = (id: string, name: string | undefined): boolean =>
  name !== undefined && SHIPPED_NAMES.get(id) === name;
