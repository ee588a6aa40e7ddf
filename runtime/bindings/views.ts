/**
 * The table of the live views' data fields. The host overwrites these in place before a hook, so that a mod reads
 * them as plain properties. The prelude starts each view with the fields listed here, in this order.
 */

import { keysOf, recordFrom } from "../common/records.ts";
import { type FieldWriter, joinFields } from "../quickjs/index.ts";
import type { Pilot } from "../world/subject.ts";
import type { Rocket } from "../world/types.ts";
import type { WorldView } from "../world/view.ts";
import type { BindingsBoot, Host } from "./host.ts";
import { velocityOf } from "./objects.ts";

type Fields<Source> = Record<string, FieldWriter<Source, Host>>;

const ROCKET = {
  id: (out, rocket) => out.number(rocket.id),
  owner: (out, rocket) => out.number(rocket.owner),
  team: (out, rocket, host) => out.handle(host.cachedString(rocket.team)),
  age: (out, rocket) => out.float(rocket.age),
  position: (out, rocket) => out.vec(rocket),
  velocity: (out, rocket) => out.vec(velocityOf(rocket)),
  speed: (out, rocket) => out.float(rocket.speed),
  forward: (out, rocket) => out.vec(rocket.forward),
} satisfies Fields<Rocket>;

const PILOT = {
  id: (out, { body }) => out.number(body.id),
  team: (out, pilot, host) => out.handle(host.cachedString(pilot.team)),
  position: (out, pilot) => out.vec(pilot),
  velocity: (out, { body }) => out.vec(velocityOf(body)),
  facing: (out, { forward }) => out.vec(forward),
  health: (out, { body }) => out.number(body.health),
  rocketSpeed: (out, { rocketSpeed }) => out.number(rocketSpeed),
  isFireReady: (out, { readyIn }) => out.boolean(readyIn.fire === 0),
  isDashReady: (out, { readyIn }) => out.boolean(readyIn.dash === 0),
  isGunReady: (out, { readyIn }) => out.boolean(readyIn.gun === 0),
  isFlareReady: (out, { readyIn }) => out.boolean(readyIn.flare === 0),
  fireReadyIn: (out, { readyIn }) => out.float(readyIn.fire),
  dashReadyIn: (out, { readyIn }) => out.float(readyIn.dash),
  gunReadyIn: (out, { readyIn }) => out.float(readyIn.gun),
  flareReadyIn: (out, { readyIn }) => out.float(readyIn.flare),
} satisfies Fields<Pilot>;

const WORLD_VIEWS = {
  world: { time: (out, { world }) => out.number(world.time), dt: (out, { world }) => out.number(world.dt) },
  draw: { enabled: (out, view) => out.boolean(view.isDrawing) },
  versions: {
    bodies: (out, { versions }) => out.number(versions.bodies),
    terrain: (out, { versions }) => out.number(versions.terrain),
  },
} satisfies Record<string, Fields<WorldView>>;

export const VIEWS = { pilot: PILOT, rocket: ROCKET, ...WORLD_VIEWS } satisfies Record<
  keyof BindingsBoot["views"],
  object
>;

const ROCKET_WRITERS = joinFields<Rocket, Host>(Object.values(ROCKET));
const PILOT_WRITERS = joinFields<Pilot, Host>(Object.values(PILOT));
const WORLD_WRITERS = recordFrom(keysOf(WORLD_VIEWS), (name) =>
  joinFields<WorldView, Host>(Object.values(WORLD_VIEWS[name])),
);

export function writeRocketView(rocket: Rocket, host: Host): void {
  host.writer.fill(host.writer.addressOf(host.boot.views.rocket), ROCKET_WRITERS, rocket, host);
}

export function writePilotView(pilot: Pilot, host: Host): void {
  host.writer.fill(host.writer.addressOf(host.boot.views.pilot), PILOT_WRITERS, pilot, host);
}

export function writeWorldViews(view: WorldView, host: Host): void {
  const { writer, boot } = host;
  writer.fill(writer.addressOf(boot.views.world), WORLD_WRITERS.world, view, host);
  writer.fill(writer.addressOf(boot.views.draw), WORLD_WRITERS.draw, view, host);
  writer.fill(writer.addressOf(boot.views.versions), WORLD_WRITERS.versions, view, host);
}
