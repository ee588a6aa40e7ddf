// One picture of the enemy, which the pilot's sensor and every rocket's seeker add to. So a new rocket starts
// with what the one before it measured at close range, and already knows which contact is the flare.
import type { Contact, Mover, Vec } from "rocketthink/sdk";
import { correct, type Estimate, firstEstimate } from "./kalman.ts";

export interface Track {
  readonly id: number;
  readonly time: number;
  /** Two filters. The steady one is exact on a straight run and slow to see a turn, and the nimble one the opposite. */
  readonly steady: Estimate;
  readonly nimble: Estimate;
  /** How much better the nimble filter has been predicting, as a cumulative sum (CUSUM). */
  readonly turning: number;
  /** The evidence that this contact is a flare. */
  readonly doubt: number;
}

const RUN_SPEED = 320;
const AGILITY = { steady: 100, nimble: 700 };
/** This much evidence is taken for a turn. */
const TURN = 3;
const LOST_AFTER_SECONDS = 0.4;

function firstTrack(contact: Contact): Track {
  const estimate = firstEstimate(contact);
  return { id: contact.id, time: contact.seenAt, steady: estimate, nimble: estimate, turning: 0, doubt: 0 };
}

function update(track: Track, contact: Contact): Track {
  const { id, seenAt: time } = contact;
  const steady = correct(track.steady, time - track.time, AGILITY.steady, contact);
  const nimble = correct(track.nimble, time - track.time, AGILITY.nimble, contact);
  // A player is nearly always running or standing. A flare is thrown at some other speed, and slows down.
  const speed = steady.velocity.length();
  const doubt = 0.9 * track.doubt + Math.min(speed, Math.abs(speed - RUN_SPEED));
  const turning = Math.max(0, track.turning + steady.surprise - nimble.surprise);
  // After a turn, the steady filter starts again from the nimble one.
  if (turning > TURN) return { id, time, steady: nimble, nimble, turning: 0, doubt };
  return { id, time, steady, nimble, turning, doubt };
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
      recent.find(({ steady }) => steady.position.distanceTo(contact.position) < reach);
    return last ? update(last, contact) : firstTrack(contact);
  });
  const unseen = recent.filter((track) => !contacts.some(({ id }) => id === track.id));
  return [...measured.sort((a, b) => a.doubt - b.doubt), ...unseen];
}

/** Where the enemy is now. Of several enemies, it keeps to one that is near the last answer. */
export function targetAt(tracks: readonly Track[], time: number, last: Vec): Mover | undefined {
  const track = tracks.find(({ steady }) => steady.position.distanceTo(last) < 500) ?? tracks[0];
  if (!track || time - track.time > LOST_AFTER_SECONDS) return undefined;
  const velocity = track.steady.velocity.clampLength(RUN_SPEED);
  return { position: track.steady.position.addScaled(velocity, time - track.time), velocity };
}
