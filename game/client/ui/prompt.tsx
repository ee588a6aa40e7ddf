import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Checkbox } from "./controls.tsx";
import { type Close, Footer, openDialog } from "./dialog.tsx";

export interface Question {
  readonly title: string;
  readonly advice?: string;
  /** Omitted for a question that needs only a yes. */
  readonly field?: { readonly label: string; readonly value: string; readonly placeholder?: string };
  /** The label of a checkbox, if there is one. */
  readonly option?: string | undefined;
  /** The label of the button that says yes. */
  readonly confirm: string;
  /** If this throws, the dialog stays open and shows the message. */
  run(text: string, isTicked: boolean): unknown;
}

function Prompt({ title, advice, field, option, confirm, run, close }: Question & { close: Close<true> }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const problem = useSignal("");
  const isTicked = useSignal(false);
  const isRunning = useSignal(false);
  useLayoutEffect(() => input.current?.select(), []);
  const submit = async (): Promise<void> => {
    if (isRunning.value) return;
    isRunning.value = true;
    try {
      await run(input.current?.value.trim().normalize("NFC") ?? "", isTicked.value);
      close(true);
    } catch (error) {
      problem.value = (error as Error).message;
      isRunning.value = false;
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.isComposing) return;
    // Otherwise the key would go on to whatever gets the focus next.
    event.preventDefault();
    void submit();
  };
  const toggle = (): void => {
    isTicked.value = !isTicked.value;
    input.current?.focus();
  };
  const clearProblem = (): void => {
    problem.value = "";
  };
  return (
    <>
      <h2>{title}</h2>
      <p class="quiet">{advice}</p>
      {field && (
        <input
          ref={input}
          aria-label={field.label}
          defaultValue={field.value}
          placeholder={field.placeholder}
          spellcheck={false}
          autofocus
          onInput={clearProblem}
          onKeyDown={onKeyDown}
        />
      )}
      {option && (
        <Checkbox isChecked={isTicked.value} onToggle={toggle}>
          {option}
        </Checkbox>
      )}
      <p class="bad" role="alert">
        {problem.value || undefined}
      </p>
      <Footer>
        <Button autofocus={!field} onPress={close}>
          Cancel
        </Button>
        <Button class="primary" disabled={isRunning.value} onPress={submit}>
          {confirm}
        </Button>
      </Footer>
    </>
  );
}

/** Opens a dialog with one question. Resolves, once it has closed, to whether `run` succeeded. */
export async function ask(question: Question): Promise<boolean> {
  return (await openDialog<true>("prompt", (close) => <Prompt {...question} close={close} />)) ?? false;
}
