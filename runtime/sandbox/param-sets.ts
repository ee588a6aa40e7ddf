/** A loaded program, with the tunings that have been asked of it. */
import { type ParamValues, resolveParams } from "../loader/params.ts";
import type { Program, Tuning } from "./mod-instance.ts";
import { Failure } from "./sandbox.ts";
import type { ProgramSnapshot } from "./snapshot.ts";

export interface VersionSnapshot {
  readonly program: ProgramSnapshot;
  readonly defaults: Tuning;
  /** With null where the defaults stand in. */
  readonly tunings: readonly (readonly [values: string, tuning: Tuning | null])[];
}

export class Version {
  readonly program: Program;
  readonly defaults: Tuning;
  private readonly tunings = new Map<string, Tuning>();
  /** For shots with no values of their own, until the player's change. */
  private usual: Tuning | undefined;

  constructor(program: Program, defaults: Tuning) {
    this.program = program;
    this.defaults = defaults;
  }

  /** @param program A new one, of the snapshot's mod. */
  static restore(program: Program, saved: VersionSnapshot): Version {
    program.restore(saved.program);
    const version = new Version(program, saved.defaults);
    for (const [values, tuning] of saved.tunings) version.tunings.set(values, tuning ?? saved.defaults);
    return version;
  }

  snapshot(): VersionSnapshot {
    const { program, defaults } = this;
    const tunings = [...this.tunings].map(([values, tuning]) => [values, tuning === defaults ? null : tuning] as const);
    return { program: program.snapshot(), defaults, tunings };
  }

  /**
   * Runs the mod's `airframe` the first time that it meets these values.
   * @param onRun Told of that run, and of its failure, after which the defaults stand in.
   */
  tuningFor(tuned: ParamValues, shot: ParamValues, onRun: (failure: Failure | undefined) => void): Tuning {
    if (Object.keys(shot).length > 0) return this.resolve([tuned, shot], onRun);
    this.usual ??= Object.keys(tuned).length === 0 ? this.defaults : this.resolve([tuned], onRun);
    return this.usual;
  }

  private resolve(layers: ParamValues[], onRun: (failure: Failure | undefined) => void): Tuning {
    const values = resolveParams(this.program.description.params, ...layers);
    const key = JSON.stringify(values);
    const known = this.tunings.get(key);
    if (known) return known;
    const result = this.program.tune(values);
    const tuning = result instanceof Failure ? this.defaults : result;
    this.tunings.set(key, tuning);
    onRun(result instanceof Failure ? result : undefined);
    return tuning;
  }

  /** Dragging a slider would otherwise fill the sandbox with old values. Returns the ops that it took. */
  forgetTunings(): number {
    const own = [...this.tunings.values()].filter((tuning) => tuning !== this.defaults);
    this.tunings.clear();
    this.usual = undefined;
    return own.reduce((ops, { params }) => ops + this.program.release(params), 0);
  }
}
