/** The lists that choose what each save is measured on, and by which figure. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { isChallenge, labelOf, type NamedChallenge } from "../../lab/challenges/medals.ts";
import { hasOpenRole, standardScenarios } from "../../lab/scenarios/scenario.ts";
import { RULESET_NAMES } from "../../sim/rules.ts";
import { modsWithPilots } from "../services/matches.ts";
import type { Ranges } from "../services/ranges.ts";
import { selection } from "../state/selection.ts";
import { settings } from "../state/settings.ts";
import { Button, Checkbox, type Choice, choicesOf, Select } from "../ui/controls.tsx";
import { type Close, Footer, openDialog } from "../ui/dialog.tsx";
import type { Measurer } from "./measurer.ts";
import { choose, describeObjective, figuresFor, type Objective } from "./objective.ts";

interface PickerProps {
  readonly measurer: Measurer;
  readonly ranges: Ranges;
  readonly challenges: readonly NamedChallenge[];
  /** Flies the selected mod in a challenge. */
  openChallenge(challenge: NamedChallenge): void;
}

type Entry = Choice<string> & { pick(): unknown };

const scenarioNames = ({ scenarios }: Ranges): string[] =>
  scenarios.flatMap((entry) =>
    "scenario" in entry && hasOpenRole(entry.scenario) && !isChallenge(entry) ? entry.name : [],
  );

function ScenarioBoxes({ all, first, close }: { all: string[]; first: string[]; close: Close<string[]> }): VNode {
  const ticked = useSignal(first);
  const toggle = (name: string): void => {
    ticked.value = all.filter((other) => ticked.value.includes(other) !== (other === name));
  };
  return (
    <>
      <h2>Scenarios to work towards</h2>
      <div class="scroll columns">
        {all.map((name) => (
          <Checkbox isChecked={ticked.value.includes(name)} onToggle={() => toggle(name)}>
            {name}
          </Checkbox>
        ))}
      </div>
      <Footer>
        <Button onPress={close}>Cancel</Button>
        <Button class="primary" autofocus disabled={ticked.value.length === 0} onPress={() => close(ticked.value)}>
          Measure on these
        </Button>
      </Footer>
    </>
  );
}

async function pickSeveral(ranges: Ranges, objective: Objective | undefined): Promise<void> {
  const all = scenarioNames(ranges);
  const first = objective && "scenarios" in objective ? objective.scenarios.map(({ name }) => name) : [];
  const names = await openDialog<string[]>("scenarios", (close) => <ScenarioBoxes {...{ all, first, close }} />);
  if (names) choose({ kind: "scenarios", names });
}

function entriesOf({ measurer, ranges, challenges, openChallenge }: PickerProps): Entry[] {
  const { inArena, objective } = measurer;
  const scenario = (value: string, label: string, names: string[]): Entry => ({
    ...{ value, label, group: "Scenarios" },
    pick: () => choose({ kind: "scenarios", names, ruleset: null }),
  });
  const fightRules = (against: string): (typeof RULESET_NAMES)[number] =>
    modsWithPilots().some((id) => id === against || id === selection.id) ? "standoff" : settings.current.match.ruleset;
  return [
    {
      value: "arena",
      label: inArena ? `${describeObjective(inArena)} (in the arena)` : "choose…",
      pick: () => choose({ kind: "arena" }),
    },
    { value: "nothing", label: "nothing", pick: () => choose({ kind: "nothing" }) },
    scenario("scenarios", `the ${standardScenarios().length} standard scenarios`, []),
    { ...scenario("several", "several…", []), pick: () => pickSeveral(ranges, objective) },
    ...scenarioNames(ranges).map((name) => scenario(`scenarios ${name}`, name, [name])),
    ...selection.weapons.map(({ id }) => ({
      ...{ value: `fight ${id}`, label: `a fight against ${id}`, group: "Fights" },
      pick: () => choose({ kind: "fight", against: id, ruleset: fightRules(id) }),
    })),
    ...challenges.map((challenge) => ({
      ...{ value: `challenge ${challenge.name}`, label: challenge.scenario.challenge.title, group: "Challenges" },
      pick: () => openChallenge(challenge),
    })),
  ];
}

/** Hands the keyboard back, so that the next key does not change the list. */
const andBlur =
  <Value,>(onChoose: (value: Value) => unknown) =>
  (value: Value, list: HTMLSelectElement): void => {
    list.blur();
    onChoose(value);
  };

export function ObjectivePicker(props: PickerProps): VNode {
  const { measurer, ranges } = props;
  const { objective, measurement } = measurer;
  const { kind, names, against, ruleset, figure } = settings.current.objective;
  const value = [kind, ...(kind === "scenarios" ? names : kind === "fight" ? [against] : [])].join(" ");
  const entries = entriesOf(props);
  const label =
    kind === "fight" ? `a fight against ${against}` : names.length > 1 ? `${names.length} scenarios` : names[0];
  const unlisted = entries.some((entry) => entry.value === value) ? [] : [{ value, label: label ?? "" }];
  const ownRules = kind === "scenarios" ? [{ value: "", label: "own rules" }] : [];
  const figures = objective ? figuresFor(objective) : [];
  const chosenFigure = figures.find((name) => name === figure);
  const shown = chosenFigure ? undefined : (measurement ?? measurer.chart)?.figure;
  const usual = { value: "", label: shown ? `by ${labelOf(shown)} (auto)` : "by whatever suits" };
  return (
    <>
      <span class="quiet">Working towards</span>
      <Select
        class="objective"
        label="Working towards"
        value={value}
        choices={[...unlisted, ...entries]}
        onChoose={andBlur((chosen) => entries.find((entry) => entry.value === chosen)?.pick())}
        onPointerEnter={() => ranges.fetchScenarios()}
      />
      {(kind === "scenarios" || kind === "fight") && (
        <Select
          label="Rules to measure under"
          value={ruleset ?? ""}
          choices={[...ownRules, ...choicesOf(RULESET_NAMES)]}
          onChoose={andBlur((chosen) => choose({ ruleset: RULESET_NAMES.find((name) => name === chosen) ?? null }))}
        />
      )}
      {objective && (
        <Select
          label="Figure to measure by"
          value={chosenFigure ?? ""}
          choices={[usual, ...figures.map((name) => ({ value: name, label: `by ${labelOf(name)}` }))]}
          onChoose={andBlur((chosen) => choose({ figure: figures.find((name) => name === chosen) ?? null }))}
        />
      )}
    </>
  );
}
