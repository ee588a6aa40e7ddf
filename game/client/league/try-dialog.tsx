/** Try mine: fights the visitor's mod against every entry, and shows where it would place. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Placing } from "../../lab/league/placing.ts";
import { percent, percentRange, placesOf } from "../../lab/output/league-text.ts";
import { notice } from "../state/notice.ts";
import { Button, Row, Table } from "../ui/controls.tsx";
import { type Close, Footer } from "../ui/dialog.tsx";
import { likeliestMod, OwnMod } from "./own-mod.tsx";
import type { Trying, Tryout } from "./trying.ts";

const tally = (points: readonly number[]): string =>
  [1, 0.5, 0].map((wanted) => points.filter((one) => one === wanted).length).join("–");

function Place({ placing, tryout: { id, state }, count }: { placing: Placing; tryout: Tryout; count: number }): VNode {
  const { place, places, winRate, interval, wins, draws, losses } = placing;
  return (
    <p class="placing">
      <strong>
        {state === "finished" ? "" : "So far, "}
        {id} would place {place} of {count + 1}.
      </strong>{" "}
      <span class="quiet">
        It won {percent(winRate)} of {wins + draws + losses} duels (95% interval {percentRange(interval)}), so it could
        place {placesOf(places)}.
      </span>
    </p>
  );
}

function Results({ trying, tryout }: { trying: Trying; tryout: Tryout }): VNode {
  const { entries, rounds } = trying.site.data;
  const { placing } = trying;
  const { points, state, fault, problem } = tryout;
  const played = [...points.values()].flat().length;
  if (problem)
    return (
      <p class="bad" role="alert">
        {problem}
      </p>
    );
  return (
    <>
      {placing && <Place placing={placing} tryout={tryout} count={entries.length} />}
      {state !== "finished" && (
        <div class="row">
          {state === "playing" && (
            <progress aria-label="Duels played" value={played} max={2 * rounds * entries.length} />
          )}
          <span class="quiet">
            {state === "stopped" && "Stopped after "}
            {played} of {2 * rounds * entries.length} duels
          </span>
        </div>
      )}
      {fault && <p class="bad">It lost a duel by a fault. {fault}</p>}
      <div class="scroll">
        <Table headings={["", "Entry", "Yours: won–drawn–lost", ""]}>
          {entries.map(({ label }, place) => {
            const against = points.get(label);
            const watch = (
              <Button
                aria-label={`Watch it fight ${label}`}
                onPress={() => notice.attempt("open", trying.watch(label))}
              >
                Watch
              </Button>
            );
            return <Row key={label} cells={[place + 1, label, against && tally(against), against && watch]} />;
          })}
        </Table>
      </div>
    </>
  );
}

interface TryProps {
  readonly trying: Trying;
  openFile(file: File): void;
  /** Closing with an id goes on to Enter. */
  readonly close: Close<string>;
}

export function TryDialog({ trying, openFile, close }: TryProps): VNode {
  const chosen = useSignal<string | undefined>(undefined);
  const id = chosen.value ?? likeliestMod();
  const { name, entries } = trying.site.data;
  useLayoutEffect(() => {
    if (id !== undefined && entries.length > 0) trying.show(id);
  }, [id]);
  const tryout = trying.tryout?.id === id ? trying.tryout : undefined;
  const choose = (wanted: string): void => {
    chosen.value = wanted;
  };
  return (
    <>
      <h2>Try your mod in {name}</h2>
      <OwnMod id={id} onChoose={choose} openFile={openFile} />
      {entries.length === 0 && <p>The league has no entry to fight yet. Yours could be the first.</p>}
      {tryout && <Results trying={trying} tryout={tryout} />}
      <p class="quiet">The duels are played in this browser, on fresh seeds, and nothing is sent anywhere.</p>
      <Footer>
        {tryout?.state === "playing" && <Button onPress={() => trying.stop()}>Stop</Button>}
        {tryout && tryout.state !== "playing" && <Button onPress={() => trying.start(tryout.id)}>Try again</Button>}
        {id !== undefined && <Button onPress={() => close(id)}>Enter it…</Button>}
        <Button autofocus onPress={close}>
          Close
        </Button>
      </Footer>
    </>
  );
}
