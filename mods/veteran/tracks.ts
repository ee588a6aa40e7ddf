// One picture of the enemy, which the pilot's sensor and every rocket's seeker add to. So a new rocket starts
// with what the one before it measured at close range, and already knows which contact is the flare.
import type { Contact, Vec } from "rocketthink/sdk";
import { correct, type Estimate, firstEstimate, type Motion } from "./kalman.ts";

export interface Track {
  readonly id: number;
  readonly time: number;
  readonly estimate: Estimate;
  /** The evidence that this contact is a flare. */
  readonly doubt: number;
}

const LOST_AFTER_SECONDS = 0.4;

function update(last: Track | undefined, contact: Contact): Track {
  const { id, seenAt: time } = contact;
  if (!last) return { id, time, estimate: firstEstimate(contact), doubt: 0 };
  const estimate = correct(last.estimate, time - last.time, contact);
  // A flare is thrown aside more suddenly than a player can turn.
  return { id, time, estimate, doubt: 0.98 * last.doubt + estimate.acceleration.length() };
}

/** Adds one sample's contacts to the tracks. Those that it measured come first, with the least doubtful in front. */
export function observe(tracks: readonly Track[], contacts: readonly Contact[]): readonly Track[] {
  const seenAt = contacts[0]?.seenAt;
  // The pilot's sensor is late, so a rocket may have said something newer.
  if (seenAt === undefined || tracks.some(({ time }) => time > seenAt)) return tracks;
  const recent = tracks.filter(({ time }) => seenAt - time < LOST_AFTER_SECONDS);
  const measured = contacts.map((contact) => {
    // When a flare is dropped, the new id may be the flare's or the player's, so both go on from the player's track.
    const reach = 100 + 4 * contact.noise.position;
    const last =
      recent.find(({ id }) => id === contact.id) ??
      recent.find(({ estimate }) => estimate.position.distanceTo(contact.position) < reach);
    return update(last, contact);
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
