import type { Engine } from "#runtime";
import { type Ghost, refly } from "../../lab/refly.ts";
import type { ReflyRequest } from "../../session/session.ts";

export interface ReflyResult {
  readonly mod: string;
  readonly before: Ghost;
  readonly after: Ghost;
}

/** A whole flight can take a second of a greedy mod's time, so re-fly runs apart from the match. */
export class ReflyWorker {
  constructor(private readonly engine: Engine) {}

  compare({ shot, before, after }: ReflyRequest): ReflyResult {
    const { engine } = this;
    return { mod: after.mod.source.id, before: refly(engine, shot, before), after: refly(engine, shot, after) };
  }
}
