/** Turns the host's bodies and answers into the objects that the SDK describes. */
import type { RayHit, Sighting } from "../world/senses.ts";
import type { Body, Outcome, Point, Rect } from "../world/types.ts";
import type { Seat } from "./engine.ts";
import type { Forged } from "./forge.ts";
import type { Handle } from "./vm.ts";

export class Contacts {
  /** Kinds, teams and reasons: a game has few, so each is made once. */
  private readonly words = new Map<string, Handle>();

  word({ vm }: Seat, text: string): Handle {
    let handle = this.words.get(text);
    if (handle === undefined) {
      handle = vm.keep(vm.newText(text));
      this.words.set(text, handle);
    }
    return handle;
  }

  /** Leaves the object open for a sighting's further fields. */
  private begin(seat: Seat, body: Body, isSighting: boolean): Forged {
    const { forge } = seat;
    const { player, rocket, playerSighting, rocketSighting } = forge.templates;
    const isPlayer = body.owner === undefined;
    const kind = this.word(seat, isPlayer ? "player" : "rocket");
    const team = this.word(seat, body.team);
    const position = forge.vec(body.x, body.y);
    const velocity = forge.vec(body.vx, body.vy);
    const contact = forge.begin(isSighting ? (isPlayer ? playerSighting : rocketSighting) : isPlayer ? player : rocket);
    forge
      .number(body.id)
      .shared(kind)
      .shared(team)
      .object(position)
      .object(velocity)
      .number(body.radius)
      .number(body.health);
    if (body.owner !== undefined) forge.number(body.owner);
    return contact;
  }

  contact(seat: Seat, body: Body): Forged {
    return this.begin(seat, body, false);
  }

  sighting(seat: Seat, from: Point, { body, distance, angle }: Sighting): Forged {
    const divisor = distance || 1;
    const direction = seat.forge.vec((body.x - from.x) / divisor, (body.y - from.y) / divisor);
    const sighting = this.begin(seat, body, true);
    seat.forge.number(distance).object(direction).number(angle);
    return sighting;
  }

  rect({ forge }: Seat, { x, y, width, height }: Rect): Forged {
    const rect = forge.begin(forge.templates.rect);
    forge.number(x).number(y).number(width).number(height);
    return rect;
  }

  rayHit(seat: Seat, hit: RayHit): Forged {
    const { forge } = seat;
    const point = forge.vec(hit.point.x, hit.point.y);
    const normal = forge.vec(hit.normal.x, hit.normal.y);
    const contact = hit.body ? this.contact(seat, hit.body) : 0;
    const forged = forge.begin(forge.templates.rayHit);
    forge.object(point).object(normal).number(hit.distance).objectOr(contact, "undefined");
    return forged;
  }

  outcome(seat: Seat, outcome: Outcome): Forged {
    const { forge } = seat;
    const reason = this.word(seat, outcome.reason);
    const victim = outcome.victim ? this.contact(seat, outcome.victim) : 0;
    const forged = forge.begin(forge.templates.outcome);
    forge.shared(reason).objectOr(victim, "null");
    return forged;
  }
}
