/** The Mods screen, which lists every mod, turns mods on and off, and exports a selection as a pack. */

import type { ModReport } from "#runtime";
import type { TunedParams } from "../../store/new-defaults.ts";
import type { PackService } from "../../store/pack-service.ts";
import { openDialog } from "../dialogs.ts";
import { button, dimText, div, element, footer, h2, hint, renderIfChanged, strong, swatch, tableRow } from "../dom.ts";
import { download, pickFile } from "../files.ts";
import { onChange } from "../state/changes.ts";
import { paramsOffDefault, setModEnabled } from "../state/mod-settings.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import type { SitePacks } from "./site.ts";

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

function tunedAmong(ids: Iterable<string>): TunedParams {
  const all = [...ids].map((id) => [id, paramsOffDefault(id)] as const);
  return Object.fromEntries(all.filter(([, values]) => Object.keys(values).length > 0));
}

function describeTuned(tuned: TunedParams): string {
  const describe = ([id, values]: [string, object]): string =>
    `${id}: ${Object.entries(values)
      .map((entry) => entry.join(" "))
      .join(", ")}`;
  return Object.entries(tuned).map(describe).join("; ");
}

/** @param openFile Omitted in a page mode that cannot install packs. */
export function createModsScreen(
  service: Pick<PackService, "export"> & Partial<Pick<SitePacks, "installed" | "remove">>,
  openFile?: (file: File) => void,
): () => void {
  const chosen = new Set<string>();
  const table = element("table");
  const packRow = div("row wrap");
  const problem = element("p", { className: "bad", role: "alert" });
  const attempt = (work: Promise<unknown>): void => {
    problem.textContent = "";
    work.then(update, ({ message }: Error) => problem.replaceChildren(message));
  };
  const withTuned = element("input", { type: "checkbox", checked: true });
  const tunedRow = element("label", { className: "row" });
  const exportChosen = (): void => {
    const zipping = service.export([...chosen], withTuned.checked ? tunedAmong(chosen) : {});
    attempt(zipping.then((zip) => download(`${[...chosen][0]}.zip`, zip)));
  };
  const exportButton = button("Export as a pack", exportChosen, { className: "primary" });

  function update(): void {
    const rows = session.catalogue.map(({ id, manifest: { name, description, author, version } }) => {
      const report = session.mods.find((mod) => mod.id === id);
      const isOn = !settings.current.disabled.includes(id);
      const status = isOn ? statusOf(report) : statusWhenOff(id);
      const why = report?.quarantine ?? report?.faults[0]?.message ?? "";
      return { id, name, description, author, version, isOn, status, color: report?.color, why };
    });
    for (const id of chosen) if (!rows.some((row) => row.id === id)) chosen.delete(id);
    exportButton.disabled = chosen.size === 0;
    const tuned = describeTuned(tunedAmong(chosen));
    tunedRow.hidden = tuned === "";
    renderIfChanged(tunedRow, tuned, () => [withTuned, "Include the tuned params", dimText(tuned)]);
    renderIfChanged(table, rows, () => [
      tableRow("th", ["On", "Mod", "Author", "Version", "Status", "Pack"]),
      ...rows.map(({ id, name, description, author, version, isOn, status, color, why }) => {
        const on = element("input", {
          type: "checkbox",
          checked: isOn,
          disabled: !session.can.toggleMods,
          ariaLabel: `${id} is on`,
          onchange: () => setModEnabled(id, !isOn),
        });
        const pick = (): void => {
          if (!chosen.delete(id)) chosen.add(id);
          update();
        };
        const packed = element("input", {
          type: "checkbox",
          checked: chosen.has(id),
          ariaLabel: `Pack ${id}`,
          onchange: pick,
        });
        const about = element(
          "div",
          {},
          swatch(color ?? "transparent"),
          strong(id),
          name && name !== id && ` ${name}`,
          hint(description),
        );
        const state = element("span", { className: why ? "bad" : "", title: why }, status);
        return tableRow("td", [on, about, author, version, state, packed]);
      }),
    ]);
    const { installed = [] } = service;
    renderIfChanged(packRow, installed, () => [
      installed.length > 0 && dimText("Kept in this browser:"),
      ...installed.map((id) => button(`Remove ${id}`, () => service.remove && attempt(service.remove(id)))),
    ]);
  }

  onChange(() => table.isConnected && update());
  return () => {
    const dialog = openDialog(
      "mods-screen",
      h2("Mods"),
      div("scroll", table),
      packRow,
      tunedRow,
      problem,
      footer(
        openFile &&
          button("Install a pack…", () => pickFile(openFile), { title: "Or drop a zip or a mod's file on the window" }),
        exportButton,
        button("Close", () => dialog.close(), { autofocus: true }),
      ),
    );
    update();
  };
}
