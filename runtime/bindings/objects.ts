/** Turns the host's bodies and answers into the objects that the SDK describes. */
import { Pair } from "../common/math.ts";
import type { Handle } from "../quickjs/api.ts";
import type { Seat } from "../quickjs/instance-pool.ts";
import type { Forged, Template } from "../quickjs/object-writer.ts";
import type { RayHit } from "../world/raycast.ts";
import { angleOffNose } from "../world/scan.ts";
import type { Body, Outcome, Rect, Rocket } from "../world/types.ts";

/** Writing a contact's numbers and its two vectors. */
const CONTACT_OPS = 6;
const direction = new Pair();

export class Contacts {
  /** Teams and reasons: a game has few, so each is made once. */
  readonly words = new Map<string, Handle>();

  word({ vm }: Seat, text: string): Handle {
    let handle = this.words.get(text);
    if (handle === undefined) {
      handle = vm.keep(vm.newText(text));
      this.words.set(text, handle);
    }
    return handle;
  }

  /** Leaves the object open for a sighting's further fields. */
  private begin(seat: Seat, body: Body, template: Template): Forged {
    const { forge, strings, machine } = seat;
    const team = this.word(seat, body.team);
    const contact = forge.begin(template);
    machine.spend(CONTACT_OPS);
    forge
      .number(body.id)
      .shared(body.owner === undefined ? strings.player : strings.rocket)
      .shared(team);
    forge.vec(body).velocity(body).number(body.radius).number(body.health);
    if (body.owner !== undefined) forge.number(body.owner);
    return contact;
  }

  contact(seat: Seat, body: Body): Forged {
    const { templates } = seat.forge;
    return this.begin(seat, body, body.owner === undefined ? templates.player : templates.rocket);
  }

  sighting(seat: Seat, rocket: Rocket, body: Body): Forged {
    const { forge } = seat;
    const { templates } = forge;
    const dx = body.x - rocket.x;
    const dy = body.y - rocket.y;
    const distance = Math.sqrt(dx * dx + dy * dy);
    direction.x = dx / (distance || 1);
    direction.y = dy / (distance || 1);
    const sighting = this.begin(
      seat,
      body,
      body.owner === undefined ? templates.playerSighting : templates.rocketSighting,
    );
    forge.float(distance).vec(direction).float(angleOffNose(rocket, body));
    return sighting;
  }

  rect({ forge }: Seat, { x, y, width, height }: Rect): Forged {
    const rect = forge.begin(forge.templates.rect);
    forge.number(x).number(y).number(width).number(height);
    return rect;
  }

  rayHit(seat: Seat, { point, normal, distance, body }: RayHit): Forged {
    const { forge } = seat;
    const contact = body ? this.contact(seat, body) : 0;
    const forged = forge.begin(forge.templates.rayHit);
    forge.vec(point).vec(normal).float(distance).objectOr(contact, "undefined");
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
