import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { ACTION_NAMES, ACTIONS, type Action, canBind, keyLabel, rebind, sideEffectOf } from "../state/bindings.ts";
import { layout } from "../state/layout.ts";
import { settings } from "../state/settings.ts";
import { Button, Checkbox } from "../ui/controls.tsx";
import { Footer, openDialog } from "../ui/dialog.tsx";
import { useWindowEvent } from "../ui/hooks.ts";

function SettingsScreen({ close }: { close(): void }): VNode {
  const listening = useSignal<Action | undefined>(undefined);
  const warning = useSignal<string | undefined>(undefined);
  const { keys, muted } = settings.current;
  useWindowEvent("keydown", (event) => {
    const action = listening.value;
    if (!action) return;
    event.preventDefault();
    const { code } = event;
    if (code === "Escape" || canBind(code)) listening.value = undefined;
    warning.value = (code !== "Escape" && sideEffectOf(keys, action, code)) || undefined;
    if (canBind(code)) settings.update((stored) => ({ keys: rebind(stored.keys, action, code) }));
  });
  const listenFor = (action: Action): void => {
    listening.value = action;
  };
  const resetKeys = (): void => {
    settings.update(() => ({ keys: {} }));
    warning.value = undefined;
  };
  const reducedMotion = !layout.isMotionReduced;
  return (
    <>
      <h2>Settings</h2>
      <Checkbox isChecked={!muted} onToggle={() => settings.toggle("muted")}>
        Sound
      </Checkbox>
      <Checkbox isChecked={layout.isMotionReduced} onToggle={() => settings.update(() => ({ reducedMotion }))}>
        Reduced motion: no shaking, flashing or blinking
      </Checkbox>
      <div class="scroll keys">
        {ACTION_NAMES.map((action) => (
          <div key={action}>
            {ACTIONS[action].label}
            <Button
              aria-label={`${ACTIONS[action].label} key`}
              aria-pressed={listening.value === action}
              onPress={() => listenFor(action)}
            >
              {listening.value === action ? "Press a key" : keyLabel(keys, action)}
            </Button>
          </div>
        ))}
      </div>
      <p class="warning" role="alert">
        {warning.value}
      </p>
      <p class="quiet">
        Gamepad: the sticks move and aim, the triggers fire the rocket and the gun, A dashes, Y hands over, and the
        bumpers choose a mod.
      </p>
      <Footer>
        <Button onPress={resetKeys}>Reset keys</Button>
        <Button class="primary" autofocus onPress={close}>
          Done
        </Button>
      </Footer>
    </>
  );
}

export function openSettings(): void {
  void openDialog("settings", (close) => <SettingsScreen close={close} />);
}
