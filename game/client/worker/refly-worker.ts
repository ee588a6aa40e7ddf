import type { Engine } from "#runtime";
import { type Ghost, refly } from "../../lab/refly.ts";
import type { ReflyRequest } from "../../session/session.ts";

export interface ReflyResult {
  readonly mod: string;
  readonly before: Ghost;
  readonly after: Ghost;
}

/** Re-fly has a worker of its own, because one flight of an expensive mod could stall the match for a second. */
export class ReflyWorker {
  constructor(private readonly engine: Engine) {}

  compare({ shot, before, after }: ReflyRequest): ReflyResult {
    const { engine } = this;
    return { mod: after.mod.source.id, before: refly(engine, shot, before), after: refly(engine, shot, after) };
  }
}
