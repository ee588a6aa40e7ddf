import { recordFrom } from "../common/records.ts";
import { KINDS, type SubjectKind } from "../sandbox/subjects.ts";
import { type SeekerRules, Seekers, type SeekersSnapshot, sampleIndexAt, takeSample } from "../world/seeker.ts";
import { SeekerView } from "../world/seeker-view.ts";
import type { Subject, SubjectName } from "../world/subject.ts";
import type { Outcome, Rocket, Terrain, World } from "../world/types.ts";
import { ExactView, type ViewVersions, type WorldView } from "../world/view.ts";

/** Every kind has a seeker or none has, since a subject that saw the truth could pass it on through `shared`. */
export type PerceptionRules = Readonly<Record<SubjectName, SeekerRules>>;

export interface PerceptionSnapshot {
  /** Absent before the first tick. */
  readonly versions: ViewVersions | undefined;
  readonly isDrawing: boolean;
  readonly seekers: Readonly<Record<SubjectName, SeekersSnapshot | undefined>>;
}

const NAMES = KINDS.map(({ name }) => name);

/** Decides what each subject perceives. Every SDK query is answered from `viewFor`, never from the game's own world. */
export class Perception {
  isDrawing = false;
  /** Each kind samples in its own phase, by its own rules. It has no seekers without rules, or before that phase. */
  readonly seekers = recordFrom(NAMES, (): Seekers | undefined => undefined);
  private exact: ExactView | undefined;
  private lastSeekerView: SeekerView | undefined;
  /** The versions of the view that was made last. */
  private versions: ViewVersions | undefined;
  private terrain: Terrain | undefined;

  /** @param rules Without these, every subject perceives the whole world exactly. */
  constructor(
    private readonly seed: number,
    readonly rules: PerceptionRules | undefined,
  ) {}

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
  sampleIfDue(name: SubjectName, world: World): void {
    const index = this.rules && sampleIndexAt(world, this.rules[name]);
    if (index !== undefined && index !== this.seekers[name]?.sample.index)
      this.useSample(name, world, { sample: takeSample(world, index), latePoses: [] });
  }

  useSample(name: SubjectName, world: World, saved: SeekersSnapshot | undefined): void {
    this.seekers[name] = this.rules && saved && new Seekers(this.rules[name], this.seed, world, saved);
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
    return seekers && victim ? { reason, victim: seekers.measureVictim(rocket, victim, this.time) } : outcome;
  }

  snapshot(): PerceptionSnapshot {
    const seekers = recordFrom(NAMES, (name) => this.seekers[name]?.snapshot());
    return { versions: this.versions, isDrawing: this.isDrawing, seekers };
  }

  restore({ versions, isDrawing, seekers }: PerceptionSnapshot, world: World): void {
    this.isDrawing = isDrawing;
    if (versions) this.setView(world, versions);
    for (const name of NAMES) this.useSample(name, world, seekers[name]);
  }
}
