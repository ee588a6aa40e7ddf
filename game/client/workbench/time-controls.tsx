import type { VNode } from "preact";
import { ACTIONS, keyLabel } from "../state/bindings.ts";
import { playback, SPEEDS } from "../state/playback.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button, Checkbox } from "../ui/controls.tsx";

const SWITCHES = ["drawing", "followShots", "ceasefire"] as const;

export function TimeControls(): VNode {
  const { keys } = settings.current;
  const speedKeys = `${keyLabel(keys, "slower")} and ${keyLabel(keys, "faster")}`;
  return (
    <section id="time">
      {session.can.controlTime && (
        <div class="row">
          <Button
            title={keyLabel(keys, "pause")}
            aria-pressed={playback.isPaused}
            onPress={() => playback.togglePause()}
          >
            Pause
          </Button>
          <Button title={keyLabel(keys, "step")} onPress={() => playback.step()}>
            Step
          </Button>
          {SPEEDS.map((speed) => (
            <Button title={speedKeys} aria-pressed={speed === playback.speed} onPress={() => playback.setSpeed(speed)}>
              ×{speed}
            </Button>
          ))}
        </div>
      )}
      {SWITCHES.filter((name) => name !== "ceasefire" || session.can.configureMods).map((name) => (
        <Checkbox key={name} isChecked={settings.current[name]} onToggle={() => settings.toggle(name)}>
          {name === "followShots" && session.range?.pilot ? "Follow my pilot" : ACTIONS[name].label}
          <kbd>{keyLabel(keys, name)}</kbd>
        </Checkbox>
      ))}
    </section>
  );
}
