/** What a phone shows in place of a match: a mod flying in a looping range, above its description and its code. */

import { isCodeFile, packageAt } from "#runtime";
import type { SourceService } from "../../store/source-service.ts";
import { button, byId, dimText, div, element, h2, hint, paragraph, setChildren } from "../dom.ts";
import type { Lab } from "../lab.ts";
import { onChange } from "../state/changes.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";

const RANGES = ["weaving", "crossing", "circling", "crowd", "behind-cover"];

/** A touch screen with no mouse. A laptop that has both counts as having a keyboard. */
export const hasOnlyTouch = (): boolean => matchMedia("(hover: none) and (pointer: coarse)").matches;

function listing(path: string, text: string): HTMLElement {
  // Each line hangs from its own indentation, so that wrapped code still shows its structure.
  const lines = text.split("\n").map((line) => {
    const row = element("div", { className: /^\s*(\/\/|\/?\*)/.test(line) ? "quiet" : "" }, line.trimStart() || " ");
    row.style.marginLeft = `${Math.min(line.search(/\S|$/), 16) / 2}ch`;
    return row;
  });
  return element("details", {}, element("summary", {}, path), element("pre", {}, ...lines));
}

/** @param play Leaves the demonstration for the game, for someone who has a keyboard or a gamepad after all. */
export async function showDemonstration(lab: Lab, sources: SourceService, play: () => void): Promise<void> {
  const panel = byId("demonstration");
  const id = selection.selected?.id ?? "";
  const { manifest, main = "" } = session.catalogue.find((mod) => mod.id === id) ?? {};
  const own = lab.scenarios.map(({ name }) => name).filter((name) => name.startsWith(`${id}/`));
  const ranges = element("select", { ariaLabel: "Scenario" }, ...[...RANGES, ...own].map((name) => new Option(name)));
  ranges.onchange = (): void => lab.openRange(ranges.value);
  lab.openRange(ranges.value);
  const score = dimText("");
  onChange(() => {
    const mode = session.arena?.mode;
    if (mode?.type === "range") score.textContent = mode.problem ?? `${mode.hits} of ${mode.shots} hit`;
  });

  const { files = {} } = (await sources.read(id)) ?? {};
  const isMain = (path: string): boolean => main === path || main === `${id}/${path}`;
  const paths = Object.keys(files).filter(
    (path) => (isCodeFile(path) || path.endsWith(".md")) && !packageAt(files, path),
  );
  const listings = paths
    .sort((a, b) => Number(isMain(b)) - Number(isMain(a)))
    .map((path) => Object.assign(listing(path, files[path] ?? ""), { open: isMain(path) }));
  const leave = (): void => {
    document.body.classList.remove("demonstration");
    play();
  };
  setChildren(
    panel,
    h2(manifest?.name ?? id, manifest?.author && dimText(` by ${manifest.author}`)),
    paragraph(manifest?.description),
    div("row", ranges, score),
    ...listings,
    hint(
      "This is a guidance mod for Rocketthink. Open the same link on a computer to fire it, change it and send it on.",
    ),
    button("I have a keyboard or a gamepad", leave),
  );
}

export function showFailedDemonstration({ message }: Error): void {
  const withoutLink = (): void => location.assign(location.pathname);
  setChildren(
    byId("demonstration"),
    h2("This link did not open"),
    paragraph(message),
    button("See this site's own mod", withoutLink),
  );
}
