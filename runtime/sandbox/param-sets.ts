/** The `params` objects in one sandbox. One is made for each set of values that a subject runs with. */

import { INTROSPECTION_OPS, OVERHEAD_OPS } from "../common/limits.ts";
import { FieldError } from "../common/schema.ts";
import { type ParamValues, resolveParams } from "../loader/params.ts";
import type { Handle } from "../quickjs/index.ts";
import { type Airframe, type Description, parseAirframe, parseThinkEvery } from "./description.ts";
import type { QuickJs } from "./engine.ts";
import { Failure } from "./failure.ts";
import type { Sandbox } from "./sandbox.ts";
import { KINDS } from "./subjects.ts";

/** One set of param values, and the airframe and think intervals that the mod derives from them. */
export interface ParamSet {
  readonly params: Handle;
  readonly airframe: Airframe;
  /** By each kind's phase. */
  readonly thinkEvery: readonly number[];
}

export function tryParamSet(sandbox: Sandbox, values: ParamValues): ParamSet | Failure {
  return sandbox.attempt(INTROSPECTION_OPS, (quickJs) => {
    try {
      return createParamSet(quickJs, values);
    } catch (error) {
      if (error instanceof FieldError) return new Failure("exception", error.message);
      throw error;
    }
  });
}

export function createParamSet({ api, boot }: QuickJs, values: ParamValues): ParamSet {
  const params = api.call(boot.prelude.parseParams, JSON.stringify(values));
  const read = (section: string, key: string): string =>
    api.readText(api.call(boot.prelude.readSetting, section, key, params));
  const airframe = parseAirframe(read("", "airframe"));
  const thinkEvery = KINDS.map(({ section }) => parseThinkEvery(read(section, "thinkEvery"), section));
  return { airframe, thinkEvery, params: api.keep(params) };
}

export class ParamSets {
  /** @param made By the values' JSON. Null where the mod failed on those values. */
  constructor(
    private readonly sandbox: Sandbox,
    private readonly declared: Description["params"],
    readonly made = new Map<string, ParamSet | null>(),
  ) {}

  /** The JSON of the values that these layers give, over the defaults. */
  keyOf(...layers: ParamValues[]): string {
    return JSON.stringify(resolveParams(this.declared, ...layers));
  }

  /**
   * Runs the mod's `airframe` and `thinkEvery` the first time that these values are asked for.
   * @param onRun Called after such a run, with its failure if it failed. The result is then null.
   */
  get(layers: ParamValues[], onRun: (failure: Failure | undefined) => void): ParamSet | null {
    const key = this.keyOf(...layers);
    if (!this.made.has(key)) {
      const result = tryParamSet(this.sandbox, JSON.parse(key));
      this.made.set(key, result instanceof Failure ? null : result);
      onRun(result instanceof Failure ? result : undefined);
    }
    return this.made.get(key) ?? null;
  }

  /** Pairs each `params` object of an older version with this version's, where that has the same values. */
  inCommonWith(old: ParamSets): [old: Handle, next: Handle][] {
    return [...old.made].flatMap(([key, paramSet]) => {
      const values: ParamValues = JSON.parse(key);
      // A failure is left for the scheduler to find and report.
      const made = paramSet && this.keyOf(values) === key && tryParamSet(this.sandbox, values);
      if (!made || made instanceof Failure) return [];
      this.made.set(key, made);
      return [[paramSet.params, made.params]];
    });
  }

  /** Without this, dragging a slider would fill the sandbox with old values. Returns the ops that freeing took. */
  clear(): number {
    let ops = 0;
    for (const paramSet of this.made.values()) {
      if (!paramSet) continue;
      this.sandbox.attempt(OVERHEAD_OPS, ({ api }) => api.release(paramSet.params));
      ops += this.sandbox.lastOps;
    }
    this.made.clear();
    return ops;
  }
}
