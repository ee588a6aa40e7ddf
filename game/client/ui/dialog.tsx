/** Modal dialogs, and what has to stay in view while one is open. */

import { signal } from "@preact/signals";
import { type ComponentChildren, createContext, createPortal, render, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { actionOf } from "../state/bindings.ts";
import { settings } from "../state/settings.ts";

/** About how long a player takes to notice a dialog and stop pressing the game's controls. */
const REACTION_MS = 800;

export type Close<Result> = (result?: Result) => void;

interface DialogOptions<Result> {
  /**
   * Whether the dialog may interrupt a fight. Its buttons are then disabled at first, and none has the focus, so that
   * neither a shot nor a dash answers it. Enter presses the default button, unless it is bound to an action.
   */
  readonly isUnasked?: boolean;
  /** The result that Esc gives. */
  readonly onEscape?: Result;
}

const stack = signal<readonly { readonly element: HTMLDialogElement; close(): void }[]>([]);
const AreButtonsDisabled = createContext(false);

export const topDialog = (): HTMLDialogElement | undefined => stack.value.at(-1)?.element;

export const isDialogOpen = (id: string): boolean => stack.value.some(({ element }) => element.id === id);

/** Closes the dialogs with this id, or all of them, with no result. */
export function closeDialogs(id?: string): void {
  for (const { element, close } of stack.peek().toReversed()) if (id === undefined || element.id === id) close();
}

export function pressDefaultButton(dialog: HTMLDialogElement): void {
  dialog.querySelector<HTMLElement>("[autofocus]")?.click();
}

function ignoreGameKeys(dialog: HTMLDialogElement): void {
  Object.assign(dialog, { className: "unasked", tabIndex: -1 }).focus();
  dialog.onkeydown = (event): void => {
    if (event.target !== dialog) return;
    const isBound = actionOf(settings.current.keys, event.code) !== undefined;
    if (event.key === "Enter" && !isBound && !event.repeat) pressDefaultButton(dialog);
    // A Tab that is meant for the game would put the focus on a button, for the next dash to press.
    if (event.key === "Tab" && isBound) event.preventDefault();
  };
}

/**
 * A dialog that closes gives the focus back, but Chromium leaves the selection where the dialog was. Copy, cut and paste
 * go to the selection, so Monaco would not hear of them until it was focused anew.
 */
function renewFocus(): void {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement)) return;
  focused.blur();
  focused.focus({ preventScroll: true });
}

/** Shows a component in a modal dialog. Resolves, once the dialog has closed, to what was passed to `close`. */
export function openDialog<Result = never>(
  id: string,
  view: (close: Close<Result>) => ComponentChildren,
  { isUnasked = false, onEscape }: DialogOptions<Result> = {},
): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const element = Object.assign(document.createElement("dialog"), { id });
    const close: Close<Result> = (result) => {
      element.onclose = null;
      element.close();
      render(null, element);
      element.remove();
      renewFocus();
      stack.value = stack.peek().filter((dialog) => dialog.element !== element);
      resolve(result);
    };
    const isNew = signal(isUnasked);
    const Content = (): VNode => <AreButtonsDisabled value={isNew.value}>{view(close)}</AreButtonsDisabled>;
    element.onclose = (): void => close(onEscape);
    document.body.append(element);
    render(<Content />, element);
    element.showModal();
    stack.value = [...stack.peek(), { element, close }];
    if (!isUnasked) return;
    ignoreGameKeys(element);
    setTimeout(() => {
      isNew.value = false;
    }, REACTION_MS);
  });
}

/** A dialog's buttons. Every dialog ends with this. */
export function Footer({ children }: { children: ComponentChildren }): VNode {
  return (
    <>
      <div class="kept-in-view" />
      <footer>
        <fieldset disabled={useContext(AreButtonsDisabled)}>{children}</fieldset>
      </footer>
    </>
  );
}

/** A modal dialog covers the whole page, so this shows its children in the top dialog, if that has the given id. */
export function KeptInView({ id, children }: { id?: string; children: ComponentChildren }): ComponentChildren {
  const dialog = topDialog();
  const place = (id === undefined || dialog?.id === id) && dialog?.querySelector(".kept-in-view");
  return place ? createPortal(children, place) : children;
}
