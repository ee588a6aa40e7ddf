/** What a player with a keyboard sees of a shared link: the offer to fly it, and then a card beside the match. */

import type { VNode } from "preact";
import { isChallenge } from "../../lab/challenges/medals.ts";
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import type { SharedMod, SharedPack } from "../../store/shared-pack.ts";
import { modsWithPilots, spar, watchFight } from "../services/matches.ts";
import { FIRST_RANGE, type Ranges } from "../services/ranges.ts";
import { code } from "../state/code.ts";
import { notice } from "../state/notice.ts";
import { isOwn, selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { Button, Row, Table } from "../ui/controls.tsx";
import { type Close, closeDialogs, Footer, openDialog, topDialog } from "../ui/dialog.tsx";
import type { OpenLink } from "./open-link.ts";

const MAX_RIVALS = 3;

function ModRow({ mod: { id, ownId, files, isWeapon, compiled } }: { mod: SharedMod }): VNode {
  const count = Object.keys(files).length;
  const notes = [!isWeapon && "a library", `${count} file${count === 1 ? "" : "s"}`, id !== ownId && `here as ${id}`];
  return (
    <Row
      cells={[
        <strong>{ownId}</strong>,
        compiled.manifest.description,
        <span class="quiet">{notes.filter(Boolean).join(", ")}</span>,
      ]}
    />
  );
}

function LinkOffer({
  pack: { name, author, mods, scenarios },
  close,
}: {
  pack: SharedPack;
  close: Close<"yes">;
}): VNode {
  const weapon = mods.find(({ isWeapon }) => isWeapon);
  const answered = weapon?.compiled.manifest.challenge;
  const challenge = answered === undefined ? scenarios.find(isChallenge)?.scenario.challenge : undefined;
  return (
    <>
      <h2>
        A link to {name}
        {author && <span class="quiet"> by {author}</span>}
      </h2>
      <div class="scroll">
        <Table>
          {mods.map((mod) => (
            <ModRow mod={mod} />
          ))}
        </Table>
      </div>
      {challenge && (
        <p>
          <strong>It sets a challenge: {challenge.title}. </strong>
          {challenge.brief}
        </p>
      )}
      {answered !== undefined && <p>It is an answer to the challenge "{answered}", and is scored again here.</p>}
      <p class="quiet">
        {challenge
          ? "It runs in a sandbox, and replaces nothing of yours. Taking the challenge keeps it, beside your answer."
          : "It runs in a sandbox, replaces nothing of yours, and is stored only if you keep it."}
      </p>
      <Footer>
        <Button onPress={close}>Cancel</Button>
        <Button class="primary" autofocus onPress={() => close("yes")}>
          {challenge ? "Take the challenge" : weapon ? "Fly it" : "Open it"}
        </Button>
      </Footer>
    </>
  );
}

/** Shows what a link holds, in place of any earlier link's offer. Resolves to whether the player wants to open it. */
export async function confirmLink(pack: SharedPack): Promise<boolean> {
  closeDialogs("offer");
  const options = { isUnasked: !topDialog() };
  return (await openDialog<"yes">("offer", (close) => <LinkOffer pack={pack} close={close} />, options)) === "yes";
}

export function LinkCard({ link, ranges }: { link: OpenLink; ranges: Ranges }): VNode | null {
  const { pack, weapon, isKept } = link;
  if (!pack) return null;
  const own = selection.weapons.filter((mod) => isOwn(mod) && !pack.mods.some(({ id }) => id === mod.id));
  // A pilot is written for standoff, which is one on one.
  const hasPilot = weapon !== undefined && modsWithPilots().includes(weapon.id);
  const yours = own.slice(0, hasPilot ? 1 : MAX_RIVALS).map(({ id }) => id);
  const rivals = own.length > 0 ? yours : [hasPilot ? DEFAULT_PILOT : selection.featured];
  const watch = (id: string): void => (hasPilot ? spar(id, rivals[0]) : watchFight([id, ...rivals]));
  const edit = (): void => {
    code.open({ mod: (weapon ?? pack.mods[0])?.id });
    // In a match, the bots would shoot the player while they read.
    if (session.arena?.mode.type === "match") ranges.open(FIRST_RANGE);
  };
  return (
    <section id="link" class="card">
      <span class="name">
        From a link: <strong>{weapon?.id ?? pack.name}</strong>
      </span>
      <Button disabled={isKept} onPress={() => notice.attempt("open", link.keep())}>
        {isKept ? "Kept" : "Keep it"}
      </Button>
      <Button onPress={edit}>Edit it</Button>
      {weapon && (
        <Button title={rivals.join(", ")} onPress={() => watch(weapon.id)}>
          Watch {hasPilot ? "its pilot" : "it"} fight {own.length > 0 ? "yours" : rivals[0]}
        </Button>
      )}
      <Button aria-label={isKept ? "Hide" : "Discard the link's mods"} onPress={() => link.close()}>
        ✕
      </Button>
    </section>
  );
}
