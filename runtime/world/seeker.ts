/**
 * A rocket's seeker or a pilot's sensor: the subject's only source of knowledge about enemies. At each sample every body is copied. A subject's
 * measurements are made from those copies when its mod first asks, and stand until the next sample.
 *
 * Noise comes before any search. If it were added to a search's results, their order, the cone's edge and the ops
 * charged would each give the truth away.
 *
 * Noise is a pure function of the seed, the sample, the subject and the body. So measuring late, twice or not at all
 * changes nothing, and a snapshot needs no measurements.
 */
import type { Random } from "../common/hash.ts";
import { cos, length, sin } from "../common/math.ts";
import { Scanner } from "./scan.ts";
import type { Observer, Pilot, Subject } from "./subject.ts";
import type { Body, Rocket, World } from "./types.ts";
import { type BodyKind, ExactView, findById, type PerceivedBody } from "./view.ts";

export interface SeekerRules {
  readonly range: number;
  /** In radians. */
  readonly halfAngle: number;
  /** The seconds between samples. */
  readonly period: number;
  /** The standard deviation of a position is `positionNoise` plus `rangeNoise` times the distance. */
  readonly positionNoise: number;
  readonly rangeNoise: number;
  readonly velocityNoise: number;
  /** The standard deviation of the direction that a player faces, in radians. Default: 0. */
  readonly facingNoise?: number;
  /** The seconds from a sample until its measurements arrive. Default: 0. */
  readonly delay?: number;
}

/** A seeker reports the nearest this many players, and as many rockets. That bounds the host's work for each subject. */
export const MAX_CONTACTS = 16;

/** What a game with seekers may add to its bodies. */
export interface SeenBody extends Body {
  /** The id that enemy seekers know the body by. Default: its own. */
  readonly contactId?: number;
  /** What a subject's noise is made from. Default: its id. */
  readonly noiseKey?: number;
}

export interface SeenWorld extends World {
  /** Decoys, which a seeker takes for players. */
  readonly flares?: readonly SeenBody[];
}

/** Where a subject was when it took the sample. */
interface Pose extends Observer {
  readonly noiseKey: number;
  /** The id of a pilot's body at the time. */
  readonly life?: number;
}

export type Measurement = Required<Omit<PerceivedBody, keyof Body>> & Body;
type SampledBody = Body & { readonly sourceId: number };

/** The true state of every body at one sample. It is plain data, and never changes. */
export interface Sample {
  readonly index: number;
  readonly time: number;
  /** Both lists are in order of the ids that seekers know. */
  readonly players: readonly SampledBody[];
  readonly rockets: readonly (SampledBody & Pose)[];
}

export interface SeekersSnapshot {
  readonly sample: Sample;
  readonly latePoses: readonly (readonly [subject: number, pose: Pose])[];
}

/** `time / period` can fall just short of the whole number that it stands for. */
const ROUNDING_SLACK = 1e-6;

export function sampleIndexAt({ time, dt }: World, { period }: SeekerRules): number {
  return Math.floor(time / Math.max(period, dt) + ROUNDING_SLACK);
}

export const hasArrived = (sample: Sample, { time, dt }: World, { delay = 0 }: SeekerRules): boolean =>
  time + dt * ROUNDING_SLACK >= sample.time + delay;

function samplePlayer(player: SeenBody): SampledBody {
  const { id: sourceId, contactId: id = sourceId, team, x, y, vx, vy, radius, health } = player;
  const { facingX = 1, facingY = 0, isGunReady = false, isDashReady = false } = player;
  return { id, sourceId, team, x, y, vx, vy, radius, health, facingX, facingY, isGunReady, isDashReady };
}

function sampleRocket(rocket: Rocket & SeenBody): SampledBody & Pose {
  const { id, owner, team, x, y, vx, vy, radius, health, noiseKey = id } = rocket;
  const forward = { x: rocket.forward.x, y: rocket.forward.y };
  return { id, sourceId: id, owner, team, x, y, vx, vy, radius, health, forward, noiseKey };
}

function takePose({ id, team, x, y, forward, noiseKey = id }: Subject & Pick<SeenBody, "noiseKey">): Pose {
  return { team, x, y, forward: { x: forward.x, y: forward.y }, noiseKey };
}

/** What the subjects know before any sample has arrived. */
export function emptySample({ time }: World): SeekersSnapshot {
  return { sample: { index: -1, time, players: [], rockets: [] }, latePoses: [] };
}

/** @param pilots Those whose sensors take the sample. A pilot with no living player has no part in it. */
export function takeSample(world: SeenWorld, index: number, pilots: readonly Pilot[]): SeekersSnapshot {
  const players = [...world.players, ...(world.flares ?? [])].map(samplePlayer).sort((a, b) => a.id - b.id);
  const sample = { index, time: world.time, players, rockets: (world.rockets as Rocket[]).map(sampleRocket) };
  const living = pilots.filter(({ body }) => body.health > 0);
  return { sample, latePoses: living.map((pilot) => [pilot.id, { ...takePose(pilot), life: pilot.body.id }]) };
}

const scanner = new Scanner();

/** The seekers of all the subjects of one kind, for the life of one sample. */
export class Seekers {
  private readonly truth: ExactView;
  /** The poses that the sample lacks, which are those of the pilots and of the rockets that were launched since. */
  private readonly latePoses: Map<number, Pose>;
  private readonly measured = { player: new Map<number, Measurement[]>(), rocket: new Map<number, Measurement[]>() };
  readonly sample: Sample;

  constructor(
    private readonly rules: SeekerRules,
    private readonly random: Random,
    { dt, limits, walls, bounds }: World,
    { sample, latePoses }: SeekersSnapshot,
  ) {
    const { time, players, rockets } = sample;
    const world = { time, dt, limits, walls, bounds, players, rockets };
    this.sample = sample;
    this.truth = new ExactView(world, { bodies: 0, terrain: 0 }, false);
    this.latePoses = new Map(latePoses);
  }

  snapshot(): SeekersSnapshot {
    return { sample: this.sample, latePoses: [...this.latePoses] };
  }

  poseOf(id: number): Pose | undefined {
    return findById(this.sample.rockets, id) ?? this.latePoses.get(id);
  }

  /**
   * Gives a subject that the sample lacks its part in it. A fragment has its parent's measurements, or
   * splitting would be a way to measure again.
   */
  admit(subject: Subject, parent?: Subject): void {
    if (!this.poseOf(subject.id)) this.latePoses.set(subject.id, this.poseOf(parent?.id ?? 0) ?? takePose(subject));
  }

  /** A pilot whose player has respawned since the sample sees nothing until the next one, and not the last life's view. */
  dropPastLife({ id, body }: Pilot): void {
    if (this.latePoses.get(id)?.life === body.id) return;
    this.latePoses.delete(id);
    this.measured.player.delete(id);
    this.measured.rocket.delete(id);
  }

  /** The enemies that the subject's seeker sees, in id order. */
  contactsOf(id: number, kind: BodyKind): readonly Measurement[] {
    const known = this.measured[kind].get(id);
    if (known) return known;
    const pose = this.poseOf(id);
    if (!pose) return [];
    const { range, halfAngle } = this.rules;
    const query = { kind, range, halfAngle, blockedBy: "walls", limit: MAX_CONTACTS } as const;
    const count = scanner.scan(this.truth, pose, query, { left: Number.MAX_SAFE_INTEGER });
    const contacts: Measurement[] = [];
    for (let index = 0; index < count; index++)
      contacts.push(this.measure(pose, scanner.found[index] as SampledBody, this.sample.time, this.random));
    if (count > 1) contacts.sort((a, b) => a.id - b.id);
    this.measured[kind].set(id, contacts);
    return contacts;
  }

  /** Measures the enemy that a rocket has hurt, whether or not it is in the cone. */
  measureVictim(rocket: Rocket, victim: SeenBody, time: number, random: Random): Measurement {
    const sampled = victim.owner === undefined ? samplePlayer(victim) : sampleRocket(victim as Rocket);
    return this.measure(takePose(rocket), sampled, time, random);
  }

  private measure(pose: Pose, body: SampledBody, seenAt: number, random: Random): Measurement {
    const { positionNoise: floor, rangeNoise, velocityNoise, facingNoise = 0 } = this.rules;
    random.seek(this.sample.index, pose.noiseKey, body.id);
    const spread = floor + rangeNoise * length(body.x - pose.x, body.y - pose.y);
    const x = body.x + spread * random.normal();
    const y = body.y + spread * random.normal();
    const vx = body.vx + velocityNoise * random.normal();
    const vy = body.vy + velocityNoise * random.normal();
    // The mod is told the noise at the measured distance, because the true figure would give the true distance away.
    const positionNoise = floor + rangeNoise * length(x - pose.x, y - pose.y);
    const { id, sourceId, team, radius, health, owner, isGunReady, isDashReady } = body;
    let { facingX, facingY } = body;
    if (facingNoise > 0 && facingX !== undefined && facingY !== undefined) {
      const error = facingNoise * random.normal();
      const [along, across] = [cos(error), sin(error)];
      [facingX, facingY] = [facingX * along - facingY * across, facingX * across + facingY * along];
    }
    // biome-ignore format: the fields are named one by one because V8 is many times slower to spread and then add.
    return {
      id, sourceId, team, x, y, vx, vy, radius, health, owner, facingX, facingY, isGunReady, isDashReady,
      seenAt, positionNoise, velocityNoise,
    } as Measurement;
  }
}
