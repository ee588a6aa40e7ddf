/** The editor's toolbar, tabs and code. This module and Monaco are loaded when the editor is first opened. */

import type { VNode } from "preact";
import { code, SWITCH_KEY } from "../state/code.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { versions } from "../state/versions.ts";
import { Adopted, Button, Select } from "../ui/controls.tsx";
import { topDialog } from "../ui/dialog.tsx";
import { useWindowEvent } from "../ui/hooks.ts";
import { Banner } from "./banner.tsx";
import { askNewMod, menuCommands, share } from "./commands.ts";
import type { Editor } from "./editor.ts";
import { faultsIn } from "./fault-markers.ts";
import { VersionsView } from "./versions-view.tsx";

export { Editor } from "./editor.ts";

const SAVE_KEY = /Mac|iP/.test(navigator.platform) ? "⌘S" : "Ctrl-S";

function ModList({ editor }: { editor: Editor }): VNode {
  const { mods, current } = editor.workspace;
  const ids = new Set([...selection.weapons, ...session.catalogue, ...mods].map(({ id }) => id));
  const isUnsaved = (id: string): boolean => mods.some((mod) => mod.id === id && mod.unsaved.length > 0);
  const choices = [...ids].map((id) => ({ value: id, label: isUnsaved(id) ? `${id} ●` : id }));
  const choose = (mod: string): void => (versions.shown ? versions.show(mod) : editor.goTo({ mod }));
  return <Select label="Mod to edit" value={current?.id ?? ""} choices={choices} onChoose={choose} />;
}

function MoreMenu({ editor }: { editor: Editor }): VNode {
  const commands = menuCommands(editor.workspace, editor.parts);
  const choices = commands.map(({ label, isAvailable }) => ({ value: label, label, isDisabled: !isAvailable }));
  const run = (chosen: string): void => {
    const command = commands.find(({ label }) => label === chosen);
    if (command) editor.run(command.run());
  };
  return (
    <Select
      class="more"
      label="More"
      value=""
      choices={[{ value: "", label: "More", isHidden: true }, ...choices]}
      onChoose={run}
    />
  );
}

function Toolbar({ editor }: { editor: Editor }): VNode {
  const { workspace, parts } = editor;
  const { current } = workspace;
  const canWrite = session.can.configureMods;
  // No mod is open just after one has been deleted, which is when its versions are wanted.
  const versioned = current?.id ?? selection.id;
  return (
    <div class="row toolbar">
      <ModList editor={editor} />
      {canWrite && (
        <Button disabled={session.catalogue.length === 0} onPress={() => editor.run(askNewMod(workspace))}>
          New
        </Button>
      )}
      {canWrite && (
        <Button disabled={!current} onPress={() => editor.run(askNewMod(workspace, current))}>
          Copy
        </Button>
      )}
      {canWrite && (
        <Button
          disabled={versioned === undefined}
          aria-pressed={versions.shown !== undefined}
          onPress={() => (versions.shown ? editor.goTo({}) : versioned && versions.show(versioned))}
        >
          Versions
        </Button>
      )}
      <MoreMenu editor={editor} />
      <span class="gap" />
      <Button disabled={!current} onPress={() => current && editor.run(share(workspace, current, parts))}>
        Share
      </Button>
      {canWrite && (
        <Button class="primary" title={SAVE_KEY} disabled={!current?.unsaved.length} onPress={() => editor.save()}>
          Save
        </Button>
      )}
      <Button aria-label="Close the editor" onPress={() => code.close()}>
        ✕
      </Button>
    </div>
  );
}

function Tabs({ editor: { workspace, view } }: { editor: Editor }): VNode {
  const { current } = workspace;
  return (
    <nav class="tabs" aria-label="Files">
      {current?.files.map((file) => (
        <Button
          key={file.name.path}
          class={`${file.isUnsaved ? "unsaved" : ""} ${faultsIn(file).length > 0 ? "bad" : ""}`}
          aria-pressed={file === current.shown}
          onPress={() => {
            view.choose(current, file.name.path);
            view.focus();
          }}
        >
          {file.name.path}
        </Button>
      ))}
    </nav>
  );
}

export function EditorPanel({ editor }: { editor: Editor }): VNode {
  useWindowEvent("keydown", (event) => {
    const isS = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "s" : event.code === "KeyS";
    if (!code.isOpen || !isS || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    event.preventDefault();
    if (!topDialog()) editor.save();
  });
  return (
    <>
      <Toolbar editor={editor} />
      {versions.shown ? <VersionsView editor={editor} {...versions.shown} /> : <Tabs editor={editor} />}
      {!versions.shown && <Banner editor={editor} />}
      <Adopted class="code" element={editor.view.container} />
      {!versions.shown && <editor.trace.Note />}
      <div class="quiet keys-hint">
        {session.can.configureMods && (
          <>
            <kbd>{SAVE_KEY}</kbd> saves and reloads ·{" "}
          </>
        )}
        <kbd>{SWITCH_KEY}</kbd> moves between code and game
      </div>
    </>
  );
}
