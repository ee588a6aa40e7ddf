// How this enemy aims. A chasing rocket hits a player who is turning round, and misses a player on a steady run. A
// leading rocket does the opposite. The pilot counts the hits in each gait, and moves to suit.

export type Gait = "running" | "turning";
/** For each gait, how many rockets have arrived during it, and how many of those hit. */
export type Habits = Record<Gait, { rockets: number; hits: number }>;

/** The weight that a gait's past keeps at each new rocket, since the enemy may learn too. */
const MEMORY = 0.95;

/** It starts as if it had seen three rockets in each gait, so that one surprise does not change its mind. */
export const untaught = (): Habits => ({ running: { rockets: 3, hits: 1 }, turning: { rockets: 3, hits: 1.2 } });

export function learn(habits: Habits, gait: Gait, wasHit: boolean): void {
  const { rockets, hits } = habits[gait];
  habits[gait] = { rockets: MEMORY * rockets + 1, hits: MEMORY * hits + Number(wasHit) };
}

export const hitRate = (habits: Habits, gait: Gait): number => habits[gait].hits / habits[gait].rockets;

export const saferGait = (habits: Habits): Gait =>
  hitRate(habits, "running") < hitRate(habits, "turning") ? "running" : "turning";
