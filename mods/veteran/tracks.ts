// One picture of the enemy, which the pilot's sensor and every rocket's seeker add to. So a new rocket starts
// with what the one before it measured at close range, and already knows which contact is the flare.
import type { Contact, Vec } from "rocketthink/sdk";
import { correct, type Estimate, firstEstimate, type Motion, travel } from "./kalman.ts";

interface Fix {
  readonly time: number;
  readonly estimate: Estimate;
}

export interface Track extends Fix {
  readonly id: number;
  /** The player as they were just before their latest flare. */
  readonly beforeFlare: Fix | undefined;
  /** The evidence that this contact is the flare. */
  readonly doubt: number;
}

const LOST_AFTER_SECONDS = 0.4;

/**
 * How far a contact is from the course that the player was on, in squared standard deviations. A flare leaves that
 * course at once, and a player can leave it only slowly, so the first moments count for most.
 */
function straying({ time, estimate }: Fix, { seenAt, position, noise }: Contact): number {
  const seconds = seenAt - time;
  const expected = estimate.position.add(travel(estimate, seconds));
  return (
    position.distanceTo(expected) ** 2 / (1 + noise.position ** 2 + (60 * seconds) ** 2 + (400 * seconds ** 2) ** 2)
  );
}

function update(last: Track | undefined, contact: Contact, hasFlared: boolean): Track {
  const { id, seenAt: time } = contact;
  if (!last) return { id, time, estimate: firstEstimate(contact), beforeFlare: undefined, doubt: 0 };
  const beforeFlare = hasFlared ? { time: last.time, estimate: last.estimate } : last.beforeFlare;
  const isTelling = beforeFlare && time - beforeFlare.time < 1;
  const doubt = (hasFlared ? 0 : last.doubt) + (isTelling ? straying(beforeFlare, contact) : 0);
  return { id, time, estimate: correct(last.estimate, time - last.time, contact), beforeFlare, doubt };
}

/** Adds one sample's contacts to the tracks. Those that it measured come first, with the least doubtful in front. */
export function observe(tracks: readonly Track[], contacts: readonly Contact[]): readonly Track[] {
  const seenAt = contacts[0]?.seenAt;
  // The pilot's sensor is late, so a rocket may have said something newer.
  if (seenAt === undefined || tracks.some(({ time }) => time > seenAt)) return tracks;
  const recent = tracks.filter(({ time }) => seenAt - time < LOST_AFTER_SECONDS);
  // When a flare is dropped, the new id may be the flare's or the player's, so both go on from the player's track.
  const lasts = contacts.map(
    ({ id, position, noise }) =>
      recent.find((track) => track.id === id) ??
      recent.find(({ estimate }) => estimate.position.distanceTo(position) < 100 + 4 * noise.position),
  );
  const measured = contacts.map((contact, index) => {
    const last = lasts[index];
    return update(last, contact, lasts.indexOf(last) !== lasts.lastIndexOf(last));
  });
  const unseen = recent.filter((track) => !contacts.some(({ id }) => id === track.id));
  return [...measured.sort((a, b) => a.doubt - b.doubt), ...unseen];
}

/** Where the enemy is now. Of several enemies, it keeps to one that is near the last answer. */
export function targetAt(tracks: readonly Track[], time: number, last: Vec): Motion | undefined {
  const track = tracks.find(({ estimate }) => estimate.position.distanceTo(last) < 500) ?? tracks[0];
  if (!track || time - track.time > LOST_AFTER_SECONDS) return undefined;
  const { position, velocity, acceleration } = track.estimate;
  return { position: position.addScaled(velocity, time - track.time), velocity, acceleration };
}
