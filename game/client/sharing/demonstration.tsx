/** What a phone shows in place of a match: a mod flying in a looping range, above its description and its code. */

import type { VNode } from "preact";
import { isCodeFile, packageAt } from "#runtime";
import type { ModText } from "../../store/source-service.ts";
import { describeRangeScore } from "../hud/session-bar.tsx";
import type { Ranges } from "../services/ranges.ts";
import { session } from "../state/session.ts";
import { Button, choicesOf, Select } from "../ui/controls.tsx";

export const DEMONSTRATED_RANGES = ["weaving", "crossing", "circling", "crowd", "behind-cover"] as const;

/** Each line hangs from its own indentation, so that wrapped code still shows its structure. */
function Listing({ path, text, isOpen }: { path: string; text: string; isOpen: boolean }): VNode {
  return (
    <details open={isOpen}>
      <summary>{path}</summary>
      <pre>
        {text.split("\n").map((line) => (
          <div
            class={/^\s*(\/\/|\/?\*)/.test(line) ? "quiet" : ""}
            style={{ marginLeft: `${Math.min(line.search(/\S|$/), 16) / 2}ch` }}
          >
            {line.trimStart() || " "}
          </div>
        ))}
      </pre>
    </details>
  );
}

function RangePicker({ id, ranges }: { id: string; ranges: Ranges }): VNode {
  const { range } = session;
  const own = ranges.scenarios.map(({ name }) => name).filter((name) => name.startsWith(`${id}/`));
  return (
    <div class="row">
      <Select
        label="Scenario"
        value={range?.name ?? ""}
        choices={choicesOf([...DEMONSTRATED_RANGES, ...own])}
        onChoose={(name) => ranges.open(name)}
      />
      <span class="quiet">{range && (range.problem ?? describeRangeScore(range))}</span>
    </div>
  );
}

interface DemonstrationProps {
  readonly id: string;
  readonly files: ModText["files"];
  readonly ranges: Ranges;
  /** Leaves the demonstration for the game, for someone who has a keyboard or a gamepad after all. */
  play(): void;
}

export function Demonstration({ id, files, ranges, play }: DemonstrationProps): VNode {
  const { manifest, main = "" } = session.catalogue.find((mod) => mod.id === id) ?? {};
  const isMain = (path: string): boolean => main === path || main === `${id}/${path}`;
  const paths = Object.keys(files)
    .filter((path) => (isCodeFile(path) || path.endsWith(".md")) && !packageAt(files, path))
    .sort((a, b) => Number(isMain(b)) - Number(isMain(a)));
  return (
    <>
      <h2>
        {manifest?.name ?? id}
        {manifest?.author && <span class="quiet"> by {manifest.author}</span>}
      </h2>
      <p>{manifest?.description}</p>
      <RangePicker id={id} ranges={ranges} />
      {paths.map((path) => (
        <Listing key={path} path={path} text={files[path] ?? ""} isOpen={isMain(path)} />
      ))}
      <p class="quiet">
        This is a guidance mod for Rocketthink. Open the same link on a computer to fire it, change it and send it on.
      </p>
      <Button onPress={play}>I have a keyboard or a gamepad</Button>
    </>
  );
}

export function FailedDemonstration({ message }: { message: string }): VNode {
  return (
    <>
      <h2>This link did not open</h2>
      <p>{message}</p>
      <Button onPress={() => location.assign(location.pathname)}>See this site's own mod</Button>
    </>
  );
}
