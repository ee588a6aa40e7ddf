/** The editor's Versions view: a mod's versions, the difference from one of them, and the way back to a deleted mod. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { ListedVersion, VersionList } from "../../store/version-service.ts";
import { versions } from "../state/versions.ts";
import { Button, Select } from "../ui/controls.tsx";
import { askToForget, askVersionName, restore } from "./commands.ts";
import type { Editor } from "./editor.ts";
import type { OpenMod } from "./open-mod.ts";
import { VersionDiff } from "./version-diff.tsx";

/** An outside editor's save of a broken file or of a README sends the page no event. */
const POLL_MS = 1500;

type Texts = ReadonlyMap<string, string>;

interface Answer<Value> {
  readonly value?: Value | undefined;
  readonly problem?: string;
}

/** Asks again whenever `key` or any of `causes` changes. The last answer stays meanwhile, unless the key has changed. */
function useAnswer<Value>(key: string, ask: () => Promise<Value>, causes: readonly unknown[] = []): Answer<Value> {
  const answer = useSignal<(Answer<Value> & { key: string }) | undefined>(undefined);
  useEffect(() => {
    let isWanted = true;
    const take = (given: Answer<Value>): void => {
      if (isWanted) answer.value = { ...given, key };
    };
    ask().then(
      (value) => take({ value }),
      ({ message }: Error) => take({ problem: message }),
    );
    return (): void => {
      isWanted = false;
    };
  }, [key, ...causes]);
  return answer.value?.key === key ? answer.value : {};
}

function formatTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString(
    undefined,
    isToday ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" },
  );
}

/** Splits a phrase such as "changed main.ts". */
const pathIn = (change: string): string => change.slice(change.indexOf(" ") + 1);

function VersionRow({
  id,
  version,
  isChosen,
  isCurrent,
}: {
  id: string;
  version: ListedVersion;
  isChosen: boolean;
  isCurrent: boolean;
}): VNode {
  const { number, savedAt, name, isDiscarded, changes } = version;
  const row = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (isChosen) row.current?.scrollIntoView({ block: "nearest" });
  }, [isChosen]);
  const summary = changes.map((change) => change.replace(/^changed /, "")).join(", ");
  return (
    <button
      type="button"
      ref={row}
      aria-pressed={isChosen}
      aria-label={`Version ${number}`}
      title={summary}
      onClick={() => (versions.shown = { id, number })}
    >
      <strong>{number}</strong>
      <time class="quiet">{formatTime(savedAt)}</time>
      {name !== undefined && <span class="tag name">{name}</span>}
      <span class="name gap">{summary}</span>
      {isCurrent && <span class="current">current</span>}
      {isDiscarded && <span class="quiet">set aside</span>}
    </button>
  );
}

/** The mod's text as the editor has it, unsaved changes included. */
function currentTexts({ stored, files }: OpenMod): Texts {
  return new Map([
    ...Object.entries(stored?.files ?? {}),
    ...files.map(({ name, text }) => [name.path, text] as const),
  ]);
}

interface ChosenProps {
  readonly editor: Editor;
  readonly id: string;
  readonly list: VersionList;
  readonly version: ListedVersion;
  readonly mod: OpenMod | undefined;
}

function ChosenVersion({ editor, id, list, version, mod }: ChosenProps): VNode {
  const { workspace, parts } = editor;
  const { number, since } = version;
  const wantedPath = useSignal("");
  const { value, problem } = useAnswer(`${id}@${number}`, () => parts.sources.textAt(id, number));
  const old: Texts = new Map(Object.entries(value ?? {}));
  const now = mod && value && !list.isDeleted ? currentTexts(mod) : old;
  const all = [...new Set([...old.keys(), ...now.keys()])];
  const inText = all.filter((path) => old.get(path) !== now.get(path));
  const differing = [...new Set([...inText, ...(list.isDeleted ? [] : since.map(pathIn))])];
  const isCode = (path: string): number => Number(/\.m?[jt]s$/.test(path));
  const paths = (differing.length > 0 ? differing : all).sort((a, b) => isCode(b) - isCode(a));
  const path = paths.includes(wantedPath.value) ? wantedPath.value : paths[0];
  const isGone = !list.isDeleted && since.includes(`removed ${path}`) && !now.has(path ?? "");
  const isReadOnly = mod?.stored?.whyReadOnly !== undefined;
  const isSame = !list.isDeleted && differing.length === 0;
  return (
    <>
      <div class="row wrap actions">
        <span class="gap quiet">
          {list.isDeleted && `Version ${number} of a deleted mod`}
          {value && isSame && `Version ${number} is the current text`}
          {differing.length > 0 && (
            <>
              <del>− version {number}</del> <ins>+ current text</ins>
            </>
          )}
        </span>
        <Button onPress={() => editor.run(askVersionName(workspace, id, version))}>Name…</Button>
        {isGone && (
          <Button disabled={isReadOnly} onPress={() => editor.run(restore(workspace, id, number, path))}>
            Restore this file
          </Button>
        )}
        <Button
          class="primary"
          disabled={isSame || isReadOnly}
          onPress={() => editor.run(restore(workspace, id, number))}
        >
          Restore
        </Button>
      </div>
      <nav class="tabs" aria-label="Files of the version">
        {paths.map((one) => (
          <Button key={one} aria-pressed={one === path} onPress={() => (wantedPath.value = one)}>
            {one}
          </Button>
        ))}
      </nav>
      {problem && <p class="bad">{problem}</p>}
      {value && path !== undefined && !all.includes(path) && (
        <p class="quiet">{path} differs, and is not a file that the editor can show.</p>
      )}
      {value && path !== undefined && all.includes(path) && (
        <VersionDiff path={path} old={old.get(path) ?? ""} now={now.get(path) ?? ""} />
      )}
    </>
  );
}

function Heading({
  editor,
  id,
  isDeleted,
  deleted,
}: {
  editor: Editor;
  id: string;
  isDeleted: boolean;
  deleted: readonly string[];
}): VNode {
  const choices = [
    { value: "", label: "Deleted mods", isHidden: true },
    ...deleted.map((one) => ({ value: one, label: one })),
  ];
  return (
    <div class="row heading">
      <strong class="name gap">Versions of {id}</strong>
      {isDeleted && <Button onPress={() => editor.run(askToForget(editor.workspace, id))}>Forget…</Button>}
      {deleted.length > 0 && (
        <Select
          label="Deleted mods"
          value=""
          choices={choices}
          onChoose={(chosen) => (versions.shown = { id: chosen })}
        />
      )}
      <Button onPress={() => editor.goTo({})}>Back to the code</Button>
    </div>
  );
}

export function VersionsView({
  editor,
  id,
  number,
}: {
  editor: Editor;
  id: string;
  number?: number | undefined;
}): VNode {
  const { sources, siteAddress } = editor.parts;
  const mod = editor.workspace.mods.find((open) => open.id === id);
  const polls = useSignal(0);
  useEffect(() => {
    const timer = siteAddress ? undefined : setInterval(() => document.hidden || polls.value++, POLL_MS);
    return (): void => clearInterval(timer);
  }, []);
  const causes = [versions.changes, polls.value, JSON.stringify(mod?.files.map(({ stored }) => stored))];
  const { value: list, problem } = useAnswer(id, () => sources.versionList(id), causes);
  const { value: deleted = [] } = useAnswer("", () => sources.deletedMods(), [versions.changes, id]);
  const listed = list?.versions ?? [];
  const saved = listed.filter(({ isDiscarded }) => !isDiscarded);
  // The last version is of no interest as long as it is what the editor shows.
  const usual =
    saved.at(list?.current !== undefined && !mod?.unsaved.length ? -2 : -1) ?? saved.at(-1) ?? listed.at(-1);
  const asked = listed.find((version) => version.number === number);
  const chosen = asked ?? usual;
  const problems = [...(problem === undefined ? [] : [problem]), ...(list?.problems ?? [])];
  return (
    <section class="versions" aria-label="Versions">
      <Heading editor={editor} id={id} isDeleted={list?.isDeleted === true} deleted={deleted} />
      {problems.map((text) => (
        <p class="bad">{text}</p>
      ))}
      {list && listed.length === 0 && (
        <p class="quiet">{id} has no versions. One is kept each time you save a mod of your own.</p>
      )}
      {chosen && number !== undefined && !asked && <p class="warning">Version {number} is no longer kept.</p>}
      <div class="list">
        {listed.toReversed().map((version) => (
          <VersionRow
            key={version.number}
            id={id}
            version={version}
            isChosen={version === chosen}
            isCurrent={version.number === list?.current}
          />
        ))}
      </div>
      {list && chosen && <ChosenVersion editor={editor} id={id} list={list} version={chosen} mod={mod} />}
    </section>
  );
}
