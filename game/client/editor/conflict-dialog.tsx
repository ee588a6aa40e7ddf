/** Asks which version to keep, when both the editor and something else have changed a file. */

import type { VNode } from "preact";
import { Adopted, Button } from "../ui/controls.tsx";
import { type Close, Footer, openDialog } from "../ui/dialog.tsx";
import { EDITOR_OPTIONS, monaco } from "./monaco.ts";
import type { OpenFile } from "./open-file.ts";

type Choice = "mine" | "theirs";

/**
 * The diff editor is never disposed of. Monaco makes every editor's hovers with the services of the editor that was
 * created last, and throws if those have gone.
 */
let diffEditor: monaco.editor.IStandaloneDiffEditor | undefined;
const container = Object.assign(document.createElement("div"), { className: "monaco-component" });

function Conflict({ file: { name, stored }, close }: { file: OpenFile; close: Close<Choice> }): VNode {
  return (
    <>
      <h2>
        {name.file} was {stored === null ? "deleted" : "changed"} outside this editor
      </h2>
      <p class="quiet">
        Nothing has been overwritten. You can merge the two by editing yours here. The text that you give up is kept in
        Versions.
      </p>
      <div class="sides">
        <span>Theirs, as it is now stored</span>
        <span>Yours, unsaved</span>
      </div>
      <Adopted class="diff" element={container} />
      <Footer>
        <Button onPress={close}>Decide later</Button>
        <Button onPress={() => close("theirs")}>Take theirs</Button>
        <Button class="primary" onPress={() => close("mine")}>
          Keep mine
        </Button>
      </Footer>
    </>
  );
}

/** Resolves to the version that the player chose, if any. The right-hand side can be edited, to merge the two. */
export async function resolveConflict(file: OpenFile): Promise<Choice | undefined> {
  const choosing = openDialog<Choice>("conflict", (close) => <Conflict file={file} close={close} />, {
    isUnasked: true,
  });
  // As plain text, the other version is not type-checked as if it were one of the mod's files.
  const original = monaco.editor.createModel(file.stored ?? "", "plaintext");
  diffEditor ??= monaco.editor.createDiffEditor(container, {
    ...EDITOR_OPTIONS,
    useInlineViewWhenSpaceIsLimited: false,
  });
  diffEditor.setModel({ original, modified: file.model });
  diffEditor.revealFirstDiff();
  const choice = await choosing;
  diffEditor.setModel(null);
  original.dispose();
  return choice;
}
