/** Enter: gives the visitor the file to send, and the organiser's instructions. */

import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { caseKey } from "#runtime";
import type { PackService } from "../../store/pack-service.ts";
import { tunedAmong } from "../state/mod-settings.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button } from "../ui/controls.tsx";
import { type Close, Footer } from "../ui/dialog.tsx";
import { download } from "../ui/files.ts";
import type { LeagueSite } from "./league-site.ts";
import { likeliestMod, OwnMod } from "./own-mod.tsx";

const MAX_FIELD_LENGTH = 64;

interface EnterProps {
  readonly site: LeagueSite;
  /** The mod to start with. */
  readonly first: string | undefined;
  readonly exportPack: PackService["export"];
  openFile(file: File): void;
  readonly close: Close<never>;
}

function Field({ label, text }: { label: string; text: Signal<string> }): VNode {
  return (
    <label class="field">
      <span class="quiet">{label}</span>
      <input
        value={text.value}
        maxLength={MAX_FIELD_LENGTH}
        spellcheck={false}
        onInput={({ currentTarget }) => {
          text.value = currentTarget.value;
        }}
      />
    </label>
  );
}

const tidied = (text: Signal<string>): string => text.value.trim().normalize("NFC");

function Form({ site, mod, exportPack }: Pick<EnterProps, "site" | "exportPack"> & { mod: string }): VNode {
  const { author = "", copiedFrom } = session.catalogue.find(({ id }) => id === mod)?.manifest ?? {};
  const id = useSignal(mod);
  const name = useSignal((!copiedFrom && author) || settings.current.name);
  const status = useSignal<{ text: string; isBad?: boolean } | undefined>(undefined);
  const credited = copiedFrom ? author.split(", ") : [];
  const authors = [...new Set([tidied(name), ...credited])].filter(Boolean).join(", ");
  const namesake = site.data.entries.find(({ label }) => caseKey(label) === caseKey(tidied(id)));
  const getFile = async (): Promise<void> => {
    const [entryId, file] = [tidied(id), `${tidied(id)}.zip`];
    status.value = { text: "Checking it…" };
    try {
      download(file, await site.api.fileToSend(await exportPack([mod], tunedAmong([mod])), entryId, authors));
      if (!settings.current.name) settings.update(() => ({ name: tidied(name) }));
      status.value = { text: `${file} passes the league's checks, and is among your downloads.` };
    } catch (error) {
      status.value = { text: (error as Error).message, isBad: true };
    }
  };
  return (
    <>
      <div class="options">
        <Field label="Entry's id" text={id} />
        <Field label="Your name" text={name} />
      </div>
      {namesake && (
        <p class="warning">
          The league has an entry {namesake.label}. Keep that id only if it is yours, to replace it.
        </p>
      )}
      <p class="quiet">
        Its code and README will be public.{copiedFrom && ` It is credited as a fork of ${copiedFrom}.`}
        {authors && ` It will be by ${authors}.`}
      </p>
      <div class="row">
        <Button class="primary" onPress={getFile}>
          Download the file
        </Button>
      </div>
      <p class={status.value?.isBad ? "bad" : ""} role="status">
        {status.value?.text}
      </p>
    </>
  );
}

export function EnterDialog({ site, first, exportPack, openFile, close }: EnterProps): VNode {
  const chosen = useSignal(first);
  const mod = chosen.value ?? likeliestMod();
  const choose = (wanted: string): void => {
    chosen.value = wanted;
  };
  return (
    <>
      <h2>Enter {site.data.name}</h2>
      <OwnMod id={mod} onChoose={choose} openFile={openFile} />
      {mod !== undefined && <Form key={mod} site={site} mod={mod} exportPack={exportPack} />}
      <strong>From the organiser</strong>
      <p class="scroll instructions">{site.data.instructions || "Send the file to whoever runs this league."}</p>
      <Footer>
        <Button autofocus onPress={close}>
          Close
        </Button>
      </Footer>
    </>
  );
}
