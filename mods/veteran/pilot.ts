// A pilot that learns. It watches what the enemy does as each rocket closes in, and tells the later rockets.
import { type Pilot, type PilotContext, timeToGo, Vec, vec } from "rocketthink/sdk";
import { type Forecast, type Habits, leadFor, learn } from "./habits.ts";
import { type Motion, travel } from "./kalman.ts";
import { observe, type Track, targetAt } from "./tracks.ts";

export const shared = () => ({ tracks: [] as readonly Track[], habits: [] as Habits });
const state = () => ({ forecasts: [] as Forecast[], goal: Vec.zero, side: 1, turnedAt: 0 });

type State = ReturnType<typeof state>;
type Shared = ReturnType<typeof shared>;
type Context = PilotContext<State, Shared>;

function study({ player, world, state, shared }: Context, target: Motion): void {
  for (const forecast of state.forecasts) {
    const late = world.time - forecast.due;
    if (late >= 0 && late < 0.2) learn(shared.habits, forecast, target.position.addScaled(target.velocity, -late));
  }
  state.forecasts = state.forecasts.filter(({ due }) => due > world.time);
  for (const rocket of world.rockets.filter(({ owner }) => owner === player.id)) {
    const seconds = timeToGo(rocket, target);
    if (seconds < 0.2 || seconds > 2) continue;
    const way = travel(target, seconds);
    // Someone who is hardly moving has no direction to run on in.
    if (way.length() > 100 * seconds)
      state.forecasts.push({ position: target.position, way, seconds, due: world.time + seconds });
  }
}

/** Runs across the line of fire, and turns round at an obstacle or by chance, so that it has no habit of its own. */
function strafe({ player, world, state }: Context, enemy: Vec): void {
  const isBlocked = world.time - state.turnedAt > 1 && player.velocity.length() < 150;
  if (isBlocked || Math.random() < 0.04) [state.side, state.turnedAt] = [-state.side, world.time];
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
    shared.tracks = observe(shared.tracks, player.scan({ limit: 4 }));
    const target = targetAt(shared.tracks, world.time, state.goal);
    if (!target) return search(context);
    state.goal = target.position;
    if (params.learns) study(context, target);
    strafe(context, target.position);

    const flight = player.position.distanceTo(target.position) / player.rocketSpeed;
    const aim = target.position.addScaled(travel(target, flight), leadFor(shared.habits, flight));
    player.aim(aim);
    player.fire();
    draw.line(target.position, aim);
    draw.plot("lead, with 0.7 s to go", leadFor(shared.habits, 0.7));
  },
};
