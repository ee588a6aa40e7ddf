/** Builds elements. Strings become text nodes and there is no way to pass markup, so a mod's text stays text. */

export type Child = Node | string | false | null | undefined;
type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML" | "style">
>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export const div = (className: string, ...children: Child[]): HTMLElement => element("div", { className }, ...children);

/** Dimmed text, within a line and as a paragraph. */
export const quiet = (text: Child): HTMLElement => element("span", { className: "quiet" }, text);
export const hint = (text: Child): HTMLElement => element("p", { className: "quiet" }, text);

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/** A click gives the focus back, so that the next press of Space goes to the game and not to the button. */
export function button(label: Child, onClick: () => void, properties: Properties<"button"> = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...properties }, label);
  made.onclick = (event): void => {
    if (event.detail > 0) made.blur();
    onClick();
  };
  return made;
}

export function swatch(color: string): HTMLElement {
  const made = element("span", { className: "swatch" });
  made.style.background = color;
  return made;
}

const shown = new WeakMap<Element, string>();

/** Rebuilds only when `state` differs, since rebuilding would swallow a click or drop a selection. */
export function render(parent: Element, state: unknown, build: () => Child[]): void {
  const key = JSON.stringify(state);
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  fill(parent, ...build());
}

/** A modal dialog that is gone once it closes. */
export function openDialog(id: string, ...children: Child[]): HTMLDialogElement {
  const dialog = element("dialog", { id }, ...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function tableRow(tag: "th" | "td", cells: readonly Child[], className = ""): HTMLElement {
  return element("tr", { className }, ...cells.map((cell) => element(tag, {}, cell)));
}

export function table(headings: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  return element("table", {}, tableRow("th", headings), ...rows.map((cells) => tableRow("td", cells)));
}
