import { openDialog } from "./dialogs.ts";
import { button, element, footer, h2, hint } from "./dom.ts";

export interface Prompt {
  readonly title: string;
  readonly advice?: string;
  /** Omitted for a question that needs only a yes. */
  readonly field?: { readonly label: string; readonly value: string; readonly placeholder?: string };
  /** The label of the button that says yes. */
  readonly confirm: string;
  /** If this throws, the dialog stays open and shows the message. */
  run(text: string): unknown;
}

/** Opens a dialog with one question. Resolves, once it has closed, to whether `run` succeeded. */
export function ask({ title, advice, field, confirm, run }: Prompt): Promise<boolean> {
  const { label = "", value = "", placeholder = "" } = field ?? {};
  const input = element("input", { value, placeholder, ariaLabel: label, spellcheck: false, autofocus: true });
  const problem = element("p", { className: "bad", role: "alert" });
  const submit = async (): Promise<void> => {
    if (yes.disabled) return;
    yes.disabled = true;
    try {
      await run(input.value.trim().normalize("NFC"));
      dialog.close("done");
    } catch (error) {
      problem.textContent = (error as Error).message;
      yes.disabled = false;
    }
  };
  const yes = button(confirm, submit, { className: "primary" });
  input.onkeydown = (event): void => {
    if (event.key !== "Enter" || event.isComposing) return;
    // Otherwise the key would go on to whatever gets the focus next.
    event.preventDefault();
    void submit();
  };
  const no = button("Cancel", () => dialog.close(), { autofocus: !field });
  const dialog = openDialog("prompt", h2(title), hint(advice), field && input, problem, footer(no, yes));
  input.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "done")));
}
