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
  const node = Object.assign(document.createElement(tag), properties);
  setChildren(node, ...children);
  return node;
}

export const div = (className: string, ...children: Child[]): HTMLElement => element("div", { className }, ...children);

export const span = (className: string, ...children: Child[]): HTMLElement =>
  element("span", { className }, ...children);

const plain =
  (tag: keyof HTMLElementTagNameMap) =>
  (...children: Child[]): HTMLElement =>
    element(tag, {}, ...children);
export const footer = plain("footer");
export const h2 = plain("h2");
export const header = plain("header");
export const kbd = plain("kbd");
export const paragraph = plain("p");
export const strong = plain("strong");

/** Dimmed text: `dimText` is inline, and `hint` is a paragraph. */
export const dimText = (text: Child): HTMLElement => span("quiet", text);
export const hint = (text: Child): HTMLElement => element("p", { className: "quiet" }, text);

export function setChildren(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/** A mouse click does not leave the button focused, so that the next press of Space goes to the game. */
export function button(label: Child, onClick: () => void, properties: Properties<"button"> = {}): HTMLButtonElement {
  const node = element("button", { type: "button", ...properties }, label);
  node.onclick = (event): void => {
    if (event.detail > 0) node.blur();
    onClick();
  };
  return node;
}

export function swatch(color: string): HTMLElement {
  const node = span("swatch");
  node.style.background = color;
  return node;
}

const renderedKeys = new WeakMap<Element, string>();

/** Rebuilds the children only when `state` has changed, since rebuilding can lose a click or a text selection. */
export function renderIfChanged(parent: Element, state: unknown, build: () => Child[]): void {
  const key = JSON.stringify(state);
  if (renderedKeys.get(parent) === key) return;
  renderedKeys.set(parent, key);
  setChildren(parent, ...build());
}

export function tableRow(tag: "th" | "td", cells: readonly Child[], className = ""): HTMLElement {
  return element("tr", { className }, ...cells.map((cell) => element(tag, {}, cell)));
}

export function table(headings: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  return element("table", {}, tableRow("th", headings), ...rows.map((cells) => tableRow("td", cells)));
}
