import type { VNode } from "preact";
import type { Ranges } from "../services/ranges.ts";
import { saveReplay } from "../services/replays.ts";
import { session } from "../state/session.ts";
import { Button, choicesOf, Select } from "../ui/controls.tsx";
import { pickFile } from "../ui/files.ts";

interface LabControlsProps {
  readonly ranges: Ranges;
  openFile(file: File): void;
  leave(): void;
}

export function LabControls({ ranges, openFile, leave }: LabControlsProps): VNode {
  return (
    <section id="lab">
      <div class="row">
        <Select
          label="Practice range"
          value={session.range?.name ?? ""}
          choices={[{ value: "", label: "Range…" }, ...choicesOf(ranges.scenarios.map(({ name }) => name))]}
          onChoose={(name) => (name === "" ? leave() : ranges.open(name))}
          onPointerEnter={() => ranges.fetchScenarios()}
        />
        <Button
          title="A replay, a scenario, a mod or a pack. You can also drop one on the window"
          onPress={() => pickFile(openFile)}
        >
          Open…
        </Button>
        <Button disabled={!session.can.saveReplay} onPress={saveReplay}>
          Save replay
        </Button>
      </div>
    </section>
  );
}
