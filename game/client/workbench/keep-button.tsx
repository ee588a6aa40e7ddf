/** The button that writes a mod's tuned params into its source, as the new defaults. */

import type { VNode } from "preact";
import type { PackService } from "../../store/pack-service.ts";
import { paramsOffDefault, tunedParams, tuneParams } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";

export type Keep = PackService["keep"];

/** The names of the params that have been written, by mod id, until the mod has reloaded with them. */
const awaitingReload = new Map<string, readonly string[]>();

/**
 * A tuned value that stayed would override the author's next edit to that default. It is dropped only once the new
 * default has loaded, or rockets would fly with the old default in between.
 */
function dropKeptValues(): void {
  for (const [id, kept] of awaitingReload) {
    if (kept.some((name) => Object.hasOwn(paramsOffDefault(id), name))) continue;
    awaitingReload.delete(id);
    tuneParams(id, Object.fromEntries(Object.entries(tunedParams(id)).filter(([name]) => !kept.includes(name))));
  }
}

session.on("mods", dropKeptValues);

export function KeepButton({ id, keep }: { id: string; keep: Keep }): VNode {
  const write = async (): Promise<void> => {
    const { kept, notes, refusals } = await keep(id, paramsOffDefault(id));
    if (notes.length > 0) notice.show("note", notes.join(" "));
    if (refusals.length > 0) notice.fail("tune", refusals.join(" "));
    awaitingReload.set(id, kept);
    dropKeptValues();
  };
  return (
    <Button
      class="primary"
      title="Write these values into the mod's source, as its defaults"
      onPress={() => notice.attempt("tune", write())}
    >
      Keep
    </Button>
  );
}
