import type { Random } from "../common/hash.ts";
import { recordFrom } from "../common/records.ts";
import { KINDS, type SubjectKind } from "../sandbox/subjects.ts";
import {
  emptySample,
  hasArrived,
  type SeekerRules,
  Seekers,
  type SeekersSnapshot,
  sampleIndexAt,
  takeSample,
} from "../world/seeker.ts";
import { SeekerView } from "../world/seeker-view.ts";
import type { Pilot, Subject, SubjectName } from "../world/subject.ts";
import type { Outcome, Rocket, Terrain, World } from "../world/types.ts";
import { ExactView, type ViewVersions, type WorldView } from "../world/view.ts";

/** Every kind has a seeker or none has, since a subject that saw the truth could pass it on through `shared`. */
export type PerceptionRules = Readonly<Record<SubjectName, SeekerRules>>;

export interface PerceptionSnapshot {
  /** Absent before the first tick. */
  readonly versions: ViewVersions | undefined;
  readonly isDrawing: boolean;
  readonly seekers: Readonly<Record<SubjectName, SeekersSnapshot | undefined>>;
  readonly delayed: Readonly<Record<SubjectName, readonly SeekersSnapshot[]>>;
}

const NAMES = KINDS.map(({ name }) => name);

/** Decides what each subject perceives. Every SDK query is answered from `viewFor`, never from the game's own world. */
export class Perception {
  isDrawing = false;
  /** Each kind samples in its own phase, by its own rules. It has no seekers without rules, or before that phase. */
  readonly seekers: Record<SubjectName, Seekers | undefined> = recordFrom(NAMES, () => undefined);
  /** The samples that have been taken and have not yet arrived, oldest first. */
  private readonly delayed = recordFrom(NAMES, (): SeekersSnapshot[] => []);
  private readonly noise: Random;
  /** A keyed stream of its own keeps a victim's error from repeating that of the rocket's last measurement. */
  private readonly victimNoise: Random;
  private exact: ExactView | undefined;
  private lastSeekerView: SeekerView | undefined;
  /** The versions of the view that was made last. */
  private versions: ViewVersions | undefined;
  private terrain: Terrain | undefined;

  /** @param rules Without these, every subject perceives the whole world exactly. */
  constructor(
    randomFor: (stream: string) => Random,
    readonly rules: PerceptionRules | undefined,
  ) {
    this.noise = randomFor("/noise");
    this.victimNoise = randomFor("/noise/victims");
  }

  get time(): number {
    return this.exact?.world.time ?? 0;
  }

  /** Call whenever bodies may have moved. */
  update(world: World): void {
    const { bodies = 0, terrain = 0 } = this.versions ?? {};
    const isSameTerrain = world.walls === this.terrain?.walls && world.bounds === this.terrain.bounds;
    this.setView(world, { bodies: bodies + 1, terrain: isSameTerrain ? terrain : terrain + 1 });
  }

  /** Call once a tick, before any hook of this kind. */
  sampleIfDue(name: SubjectName, world: World, pilots: readonly Pilot[]): void {
    const rules = this.rules?.[name];
    if (!rules) return;
    const delayed = this.delayed[name];
    const index = sampleIndexAt(world, rules);
    const last = (delayed.at(-1) ?? this.seekers[name])?.sample.index;
    if (index !== last) {
      // The phase has been skipped for a while, or has never run, so what there is to see is long out of date.
      if (last !== index - 1) {
        delayed.length = 0;
        this.useSample(name, world, emptySample(world));
      }
      delayed.push(takeSample(world, index, pilots));
    }
    while (delayed[0] && hasArrived(delayed[0].sample, world, rules)) this.useSample(name, world, delayed.shift());
    for (const pilot of pilots) this.seekers[name]?.dropPastLife(pilot);
  }

  useSample(name: SubjectName, world: World, saved: SeekersSnapshot | undefined): void {
    this.seekers[name] = this.rules && saved && new Seekers(this.rules[name], this.noise, world, saved);
  }

  private setView(world: World, versions: ViewVersions): void {
    this.exact = new ExactView(world, versions, this.isDrawing);
    this.versions = versions;
    this.lastSeekerView = undefined;
    this.terrain = { walls: world.walls, bounds: world.bounds };
  }

  /** Each seeker view has a version of its own, so that no subject is given another's cached list of bodies. */
  viewFor(kind: SubjectKind, subject: Subject): WorldView {
    const seekers = this.seekers[kind.name];
    const exact = this.exact as ExactView;
    if (!seekers) return exact;
    if (this.lastSeekerView?.subject === subject) return this.lastSeekerView;
    if (kind.mayBeUnsampled(subject)) seekers.admit(subject);
    const { bodies, terrain } = this.versions as ViewVersions;
    this.versions = { bodies: bodies + 1, terrain };
    this.lastSeekerView = new SeekerView(exact, seekers, subject, this.versions);
    return this.lastSeekerView;
  }

  /** The outcome as the rocket's `end` hook is to see it. */
  outcomeFor(rocket: Rocket, outcome: Outcome): Outcome {
    const { reason, victim } = outcome;
    const seekers = this.seekers.rocket;
    return seekers && victim
      ? { reason, victim: seekers.measureVictim(rocket, victim, this.time, this.victimNoise) }
      : outcome;
  }

  snapshot(): PerceptionSnapshot {
    const seekers = recordFrom(NAMES, (name) => this.seekers[name]?.snapshot());
    return {
      versions: this.versions,
      isDrawing: this.isDrawing,
      seekers,
      delayed: recordFrom(NAMES, (name) => [...this.delayed[name]]),
    };
  }

  restore({ versions, isDrawing, seekers, delayed }: PerceptionSnapshot, world: World): void {
    this.isDrawing = isDrawing;
    if (versions) this.setView(world, versions);
    for (const name of NAMES) {
      this.useSample(name, world, seekers[name]);
      this.delayed[name] = [...delayed[name]];
    }
  }
}
