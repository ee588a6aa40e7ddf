/** A replay being watched. It runs no mod. */
import { DEFAULT_BUDGET } from "../../runtime/common/limits.ts";
import { cornersOf, extentOf } from "../lab/output/field-view.ts";
import type { Film } from "../replay/format.ts";
import { Projector } from "../replay/track-player.ts";
import { DEFAULT_RULES } from "../sim/rules.ts";
import type { Arena, Cue } from "./frame.ts";
import { colorNumber } from "./match-frame.ts";
import type { Picture, Show } from "./session.ts";

const PADDING = 220;

export class Screening implements Show {
  readonly arena: Arena;
  readonly length: number;
  tick = 0;
  private readonly projector: Projector;

  constructor(name: string, film: Film) {
    const { walls, bounds, ticks } = film;
    this.projector = new Projector(film);
    this.length = ticks;
    this.arena = {
      mode: { type: "replay", name, ticks },
      walls,
      bounds,
      area: bounds ?? extentOf([...this.projector.seatPaths, ...walls.map(cornersOf)], PADDING),
      seats: film.seats.map(({ name, team }) => ({ name, team })),
      pickups: film.pickups,
      you: null,
      maxAccel: DEFAULT_RULES.maxAccel,
      opsPerTick: DEFAULT_BUDGET.opsPerTick,
    };
  }

  step(): void {
    this.tick = Math.min(this.tick + 1, this.length);
  }

  picture(): Picture {
    const { tick, projector } = this;
    const rockets = projector.rocketsAt(tick);
    const flying = rockets.filter(({ end }) => end === null);
    const seats = projector.seatsAt(tick).map((seat) => ({ ...seat, id: -1, wait: 0, dashWait: 0, gunWait: 0 }));
    const { bursts, kills, pickups } = projector.film;
    const now = <Entry extends { tick: number }>(entries: readonly Entry[]): Entry[] =>
      entries.filter((entry) => entry.tick === tick);
    return {
      tick,
      seats,
      cues: [
        ...now(bursts).map(
          ({ line: [x = 0, y = 0, toX = 0, toY = 0] }): Cue => ({ type: "burst", x, y, to: { x: toX, y: toY } }),
        ),
        ...now(kills).map(
          ({ killer, victim, mod }): Cue => ({
            type: "kill",
            x: seats[victim]?.x ?? 0,
            y: seats[victim]?.y ?? 0,
            seat: victim,
            by: killer,
            mod,
          }),
        ),
      ],
      pickups: pickups.map(({ gone }) => gone.filter((at) => at <= tick).length % 2 === 0),
      threat: undefined,
      rockets: new Float32Array(
        flying.flatMap(({ id, x, y, vx, vy, seat, color }) => [id, x, y, vx, vy, seat, colorNumber(color), 0]),
      ),
      blasts: rockets.flatMap(({ id, x, y, end, color }) =>
        end === null ? [] : { rocket: id, x, y, reason: end, color: colorNumber(color) },
      ),
      drawings: [],
      sample: undefined,
    };
  }
}
