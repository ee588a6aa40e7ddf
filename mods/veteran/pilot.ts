// A pilot that learns. It watches which of the enemy's rockets hit, and runs or turns in whichever way they miss more.
import { type Pilot, type PilotContext, Vec, vec } from "rocketthink/sdk";
import { type Gait, hitRate, learn, saferGait, untaught } from "./habits.ts";
import { travel } from "./kalman.ts";
import { observe, type Track, targetAt } from "./tracks.ts";

/** A rocket that is about to arrive, and how the player was as it came. */
interface Arrival {
  readonly due: number;
  readonly gait: Gait;
  readonly health: number;
}

export const shared = () => ({ tracks: [] as readonly Track[] });
const state = () => ({
  habits: untaught(),
  arrival: null as Arrival | null,
  counted: 0,
  goal: Vec.zero,
  side: 1,
  turnedAt: 0,
});

type State = ReturnType<typeof state>;
type Shared = ReturnType<typeof shared>;
type Context = PilotContext<State, Shared>;

/** Notes each rocket as it closes in, and a moment later whether it hurt. */
function study({ player, world, state }: Context): void {
  const { arrival } = state;
  if (arrival && world.time >= arrival.due) {
    // A pilot does not run while its player is dead, so being late here means that the rocket killed.
    learn(state.habits, arrival.gait, player.health < arrival.health || world.time > arrival.due + 1);
    state.arrival = null;
  }
  const rocket = player.nearest({ kind: "rocket", range: 400 });
  // Ids only grow, so each rocket is counted once.
  if (state.arrival || !rocket || rocket.id <= state.counted) return;
  const isRunning = world.time - state.turnedAt > 1 && player.velocity.length() > 280;
  state.arrival = { due: world.time + 0.45, gait: isRunning ? "running" : "turning", health: player.health };
  state.counted = rocket.id;
}

/** Runs across the line of fire. It turns round at an obstacle, or by chance, so that it has no rhythm of its own. */
function strafe({ player, world, state }: Context, enemy: Vec, gait: Gait): void {
  const hasTurned = world.time - state.turnedAt > 1;
  if (hasTurned && (player.velocity.length() < 150 || (gait === "turning" && Math.random() < 0.2)))
    [state.side, state.turnedAt] = [-state.side, world.time];
  player.move(player.position.directionTo(enemy).perp().scale(state.side));
}

function search({ player, world, state }: Context): void {
  const waypoint = world.route(player.position, state.goal);
  if (waypoint && state.goal.distanceTo(player.position) > 60) player.move(waypoint.sub(player.position));
  else state.goal = player.position.add(vec(2000 * Math.random() - 1000, 2000 * Math.random() - 1000));
}

export const pilot: Pilot<State, Shared, { readonly learns: boolean }> = {
  state,
  thinkEvery: 0.1,
  think(context) {
    const { player, world, state, shared, params, draw } = context;
    if (player.nearest({ kind: "rocket", range: 600 })) player.flare();
    study(context);
    draw.plot("hit while running", hitRate(state.habits, "running"));
    draw.plot("hit while turning", hitRate(state.habits, "turning"));

    shared.tracks = observe(shared.tracks, player.scan({ limit: 4 }));
    const target = targetAt(shared.tracks, world.time, state.goal);
    if (!target) return search(context);
    state.goal = target.position;
    strafe(context, target.position, params.learns ? saferGait(state.habits) : "turning");

    const aim = target.position.add(travel(target, player.position.distanceTo(target.position) / player.rocketSpeed));
    player.aim(aim);
    player.fire();
    draw.line(target.position, aim);
  },
};
