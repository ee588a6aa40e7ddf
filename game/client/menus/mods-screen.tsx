/** The Mods screen, which lists every mod, turns mods on and off, and exports a selection as a pack. */

import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ModReport } from "#runtime";
import type { CatalogueEntry } from "../../store/catalogue.ts";
import type { TunedParams } from "../../store/new-defaults.ts";
import { hasPackLink } from "../../store/pack-link.ts";
import type { Site } from "../services/site.ts";
import { beginCopy } from "../sharing/clipboard.ts";
import { downloadPack, type Sharer, shareMods } from "../sharing/share-dialog.tsx";
import { setModEnabled, tunedAmong } from "../state/mod-settings.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { storage } from "../state/storage.ts";
import { Button, Checkbox, Row, Swatch, Table } from "../ui/controls.tsx";
import { Footer, openDialog } from "../ui/dialog.tsx";
import { pickFile } from "../ui/files.ts";
import { ask } from "../ui/prompt.tsx";

interface ModsScreenParts {
  readonly sharer: Sharer;
  /** Omitted where no mod can be installed. */
  readonly installer?: { openFile(file: File): void; openLink(text: string): void };
  /** Given if the browser keeps the player's mods. */
  readonly site?: Site | undefined;
}

type Attempt = (work: Promise<unknown>) => void;

/** The mods that are ticked for a pack. They stay ticked when the screen is opened again. */
const ticked = signal<readonly string[]>([]);
const wantsTunedParams = signal(true);

function statusOf(report: ModReport | undefined): string {
  if (!report || report.isLibrary) return report ? "library" : "loading";
  return report.faults.length > 0 && report.status === "running" ? "has faults" : report.status;
}

/** Turning a library off does not take it from the mods that import it. */
function statusWhenOff(library: string): string {
  const users = session.catalogue.filter(
    ({ id, manifest }) =>
      Object.hasOwn(manifest.dependencies ?? {}, library) && !settings.current.disabled.includes(id),
  );
  return users.length > 0 ? `off, but imported by ${users.map(({ id }) => id).join(", ")}` : "off";
}

function describeTuned(tuned: TunedParams): string {
  const describe = ([id, values]: [string, object]): string =>
    `${id}: ${Object.entries(values)
      .map((entry) => entry.join(" "))
      .join(", ")}`;
  return Object.entries(tuned).map(describe).join("; ");
}

function askForLink(open: (text: string) => void): Promise<boolean> {
  return ask({
    title: "Open a link",
    field: { label: "Link", value: "", placeholder: "Paste a shared link here" },
    confirm: "Open",
    run: (text) => {
      if (!hasPackLink(text)) throw new Error('That is not a shared link, which has "#pack=" in it.');
      open(text);
    },
  });
}

function ModRow({ entry: { id, manifest } }: { entry: CatalogueEntry }): VNode {
  const { name, description, author, version } = manifest;
  const report = session.mods.find((mod) => mod.id === id);
  const isOn = !settings.current.disabled.includes(id);
  const isTicked = ticked.value.includes(id);
  const why = report?.quarantine ?? report?.faults[0]?.message ?? "";
  const tick = (): void => {
    ticked.value = isTicked ? ticked.value.filter((other) => other !== id) : [...ticked.value, id];
  };
  const cells = [
    <input
      type="checkbox"
      aria-label={`${id} is on`}
      checked={isOn}
      disabled={!session.can.toggleMods}
      onChange={() => setModEnabled(id, !isOn)}
    />,
    <div>
      <Swatch color={report?.color ?? "transparent"} />
      <strong>{id}</strong>
      {name && name !== id && ` ${name}`}
      <p class="quiet">{description}</p>
    </div>,
    author,
    version,
    <span class={why ? "bad" : ""} title={why}>
      {isOn ? statusOf(report) : statusWhenOff(id)}
    </span>,
    <input type="checkbox" aria-label={`Pack ${id}`} checked={isTicked} onChange={tick} />,
  ];
  return <Row cells={cells} />;
}

function KeptInBrowser({ site, attempt }: { site: Site; attempt: Attempt }): VNode {
  const { installed } = site;
  return (
    <>
      {storage.authored.length > 0 && !storage.problem && (
        <p class="quiet">{storage.describeRisk(storage.authored)} Export it as a pack to have a copy.</p>
      )}
      {installed.length > 0 && (
        <div class="row wrap">
          <span class="quiet">Kept in this browser:</span>
          {installed.map((id) => (
            <Button key={id} onPress={() => attempt(site.uninstall(id))}>
              Remove {id}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}

function ModsScreen({ sharer, installer, site, close }: ModsScreenParts & { close(): void }): VNode {
  const problem = useSignal<string | undefined>(undefined);
  const attempt: Attempt = (work) => {
    problem.value = undefined;
    work.catch(({ message }: Error) => {
      problem.value = message;
    });
  };
  const ids = ticked.value.filter((id) => session.catalogue.some((mod) => mod.id === id));
  const tuned = tunedAmong(ids);
  const packed = wantsTunedParams.value ? tuned : {};
  const toggleTuned = (): void => {
    wantsTunedParams.value = !wantsTunedParams.value;
  };
  const share = (): void => {
    beginCopy();
    attempt(shareMods(sharer, ids, packed));
  };
  return (
    <>
      <h2>Mods</h2>
      <div class="scroll">
        <Table headings={["On", "Mod", "Author", "Version", "Status", "Pack"]}>
          {session.catalogue.map((entry) => (
            <ModRow key={entry.id} entry={entry} />
          ))}
        </Table>
      </div>
      {site && <KeptInBrowser site={site} attempt={attempt} />}
      {Object.keys(tuned).length > 0 && (
        <Checkbox isChecked={wantsTunedParams.value} onToggle={toggleTuned}>
          Include the tuned params <span class="quiet">{describeTuned(tuned)}</span>
        </Checkbox>
      )}
      <p class="bad" role="alert">
        {problem.value}
      </p>
      <Footer>
        {installer && (
          <>
            <Button title="Or paste one on the window" onPress={() => askForLink(installer.openLink)}>
              Open a link…
            </Button>
            <Button title="Or drop a zip or a mod's file on the window" onPress={() => pickFile(installer.openFile)}>
              Install a pack…
            </Button>
          </>
        )}
        <Button disabled={ids.length === 0} onPress={share}>
          Share as a link
        </Button>
        <Button class="primary" disabled={ids.length === 0} onPress={() => attempt(downloadPack(sharer, ids, packed))}>
          Export as a pack
        </Button>
        <Button autofocus onPress={close}>
          Close
        </Button>
      </Footer>
    </>
  );
}

export function openModsScreen(parts: ModsScreenParts): void {
  void openDialog("mods-screen", (close) => <ModsScreen {...parts} close={close} />);
}
