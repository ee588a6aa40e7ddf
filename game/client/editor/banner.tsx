/** The lines above the code, which say whatever stands between the text and its being safe. */

import type { VNode } from "preact";
import { session } from "../state/session.ts";
import { storage } from "../state/storage.ts";
import { Button } from "../ui/controls.tsx";
import { download } from "./commands.ts";
import type { Editor } from "./editor.ts";

export function Banner({ editor }: { editor: Editor }): VNode {
  const { workspace, parts } = editor;
  const { current, readError, drafts } = workspace;
  const { id = "", stored, files = [], unsaved = [] } = current ?? {};
  const conflicts = files.filter(({ hasConflict }) => hasConflict && !stored?.isShipped).map(({ name }) => name.path);
  return (
    <div class="banner" role="status">
      {session.catalogue.length === 0 && <p class="quiet">The mods have not arrived yet.</p>}
      {readError && <p class="bad">{readError}</p>}
      {storage.problem && <p class="bad">{storage.problem}</p>}
      {!drafts.isWorking && !storage.problem && (
        <p class="warning">
          This browser's storage is full or is denied to the page, so unsaved text will not survive a reload.
        </p>
      )}
      {stored === null && (
        <p class="warning">{id} was deleted or renamed outside this editor. Saving brings it back.</p>
      )}
      {stored?.whyReadOnly && <p class="quiet">{stored.whyReadOnly}</p>}
      {stored?.isShipped && (
        <p class={unsaved.length > 0 ? "warning" : "quiet"}>{id} comes with the game. Saving makes your own copy.</p>
      )}
      {current && storage.authored.includes(id) && !storage.problem && (
        <p class="quiet">
          {storage.describeRisk([id])}{" "}
          <Button onPress={() => editor.run(download(workspace, current, parts))}>Download a copy</Button>
        </p>
      )}
      {conflicts.length > 0 && (
        <p class="warning">
          Both you and something else have changed {conflicts.join(" and ")}.{" "}
          <Button onPress={() => editor.save()}>Compare</Button>
        </p>
      )}
    </div>
  );
}
