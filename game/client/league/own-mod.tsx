/** Chooses which of the visitor's mods is tried or entered. */

import type { VNode } from "preact";
import { loadedEditor } from "../editor/code-panel.tsx";
import { isOwn, selection } from "../state/selection.ts";
import { storage } from "../state/storage.ts";
import { Button, choicesOf, Select } from "../ui/controls.tsx";
import { pickFile } from "../ui/files.ts";

const ownIds = (): string[] => selection.weapons.filter(isOwn).map(({ id }) => id);

/** A mod that the visitor has written comes before one that they have only installed, such as a fork's original. */
export function likeliestMod(): string | undefined {
  const own = ownIds();
  const written = own.filter((id) => storage.authored.includes(id));
  const among = written.length > 0 ? written : own;
  return among.find((id) => id === selection.id) ?? among[0];
}

interface OwnModProps {
  readonly id: string | undefined;
  onChoose(id: string): void;
  openFile(file: File): void;
}

export function OwnMod({ id, onChoose, openFile }: OwnModProps): VNode {
  const open = <Button onPress={() => pickFile(openFile)}>Open a file…</Button>;
  if (id === undefined)
    return (
      <>
        <p>
          You have no mod here yet. Press <strong>Fork</strong> on the page of <a href="./">an entry</a>, or close this
          and press <strong>Code</strong> and then <strong>New</strong>. Or open a mod or a pack that you have.
        </p>
        <div class="row">{open}</div>
      </>
    );
  const edited = loadedEditor()?.workspace.current;
  return (
    <>
      <div class="row">
        <Select label="Your mod" value={id} choices={choicesOf(ownIds())} onChoose={onChoose} />
        {open}
      </div>
      {edited?.id === id && edited.unsaved.length > 0 && (
        <p class="warning">{id} has changes that you have not saved, and this leaves them out.</p>
      )}
    </>
  );
}
