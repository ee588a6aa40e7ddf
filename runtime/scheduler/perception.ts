import { type SeekerRules, Seekers, type SeekersSnapshot, sampleIndexAt, takeSample } from "../world/seeker.ts";
import { SeekerView } from "../world/seeker-view.ts";
import type { Outcome, Rocket, Terrain, World } from "../world/types.ts";
import { ExactView, type ViewVersions, type WorldView } from "../world/view.ts";

export interface PerceptionSnapshot {
  /** Absent before the first tick. */
  readonly versions: ViewVersions | undefined;
  readonly isDrawing: boolean;
  readonly seekers: SeekersSnapshot | undefined;
}

/** Decides what each rocket perceives. Every SDK query is answered from `viewFor`, never from the game's own world. */
export class Perception {
  isDrawing = false;
  /** Absent without seeker rules, and before the first sample. */
  seekers: Seekers | undefined;
  private exact: ExactView | undefined;
  private lastSeekerView: SeekerView | undefined;
  /** The versions of the view that was made last. */
  private versions: ViewVersions | undefined;
  private terrain: Terrain | undefined;

  /** @param rules Without these, every rocket perceives the whole world exactly. */
  constructor(
    private readonly seed: number,
    readonly rules: SeekerRules | undefined,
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

  /** Call once a tick, before any hook. */
  sampleIfDue(world: World): void {
    const index = this.rules && sampleIndexAt(world, this.rules);
    if (index !== undefined && index !== this.seekers?.sample.index)
      this.useSample(world, { sample: takeSample(world, index), latePoses: [] });
  }

  useSample(world: World, saved: SeekersSnapshot | undefined): void {
    this.seekers = this.rules && saved && new Seekers(this.rules, this.seed, world, saved);
  }

  private setView(world: World, versions: ViewVersions): void {
    this.exact = new ExactView(world, versions, this.isDrawing);
    this.versions = versions;
    this.lastSeekerView = undefined;
    this.terrain = { walls: world.walls, bounds: world.bounds };
  }

  /** Each rocket's seeker view has a version of its own, so that no rocket is given another's cached list of bodies. */
  viewFor(rocket: Rocket): WorldView {
    const { seekers } = this;
    const exact = this.exact as ExactView;
    if (!seekers) return exact;
    if (this.lastSeekerView?.rocket === rocket) return this.lastSeekerView;
    if (rocket.age === 0) seekers.admit(rocket);
    const { bodies, terrain } = this.versions as ViewVersions;
    this.versions = { bodies: bodies + 1, terrain };
    this.lastSeekerView = new SeekerView(exact, seekers, rocket, this.versions);
    return this.lastSeekerView;
  }

  /** The outcome as the rocket's `end` hook is to see it. */
  outcomeFor(rocket: Rocket, outcome: Outcome): Outcome {
    const { reason, victim } = outcome;
    return this.seekers && victim ? { reason, victim: this.seekers.measureVictim(rocket, victim, this.time) } : outcome;
  }

  snapshot(): PerceptionSnapshot {
    return { versions: this.versions, isDrawing: this.isDrawing, seekers: this.seekers?.snapshot() };
  }

  restore({ versions, isDrawing, seekers }: PerceptionSnapshot, world: World): void {
    this.isDrawing = isDrawing;
    if (versions) this.setView(world, versions);
    this.useSample(world, seekers);
  }
}
