/** Says each state that a player can be in without meaning to be, and how to leave it. */

import type { ComponentChildren, VNode } from "preact";
import { type Action, keyLabel } from "../state/bindings.ts";
import { following } from "../state/following.ts";
import { HAS_ONLY_TOUCH } from "../state/layout.ts";
import { playback } from "../state/playback.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button } from "../ui/controls.tsx";

export const Status = ({ children }: { children: ComponentChildren }): VNode => <p class="status">{children}</p>;

interface WayOnProps {
  /** The action whose key does the same. */
  readonly action?: Action;
  readonly children: ComponentChildren;
  onPress(): unknown;
}

export function WayOn({ action, onPress, children }: WayOnProps): VNode {
  return (
    <Button onPress={onPress}>
      {children} {action && !HAS_ONLY_TOUCH && <kbd>{keyLabel(settings.current.keys, action)}</kbd>}
    </Button>
  );
}

export function Statuses(): VNode {
  const { muted, ceasefire } = settings.current;
  const { isPaused, speed } = playback;
  const { arena, range, can, switches } = session;
  // A challenge is flown as it is scored, and a replay as it was recorded.
  const isHeld =
    (switches?.ceasefire ?? ceasefire) && arena?.mode.type !== "replay" && !playback.isBackdrop && !range?.isChallenge;
  return (
    <>
      {isPaused && (
        <Status>
          Paused{" "}
          <WayOn action="pause" onPress={() => playback.setPaused(false)}>
            Go on
          </WayOn>
        </Status>
      )}
      {speed !== 1 && (
        <Status>
          Speed ×{speed} <WayOn onPress={() => playback.setSpeed(1)}>Normal speed</WayOn>
        </Status>
      )}
      {isHeld && (
        <Status>
          Bots hold fire{" "}
          {can.configureMods && (
            <WayOn action="ceasefire" onPress={() => settings.toggle("ceasefire")}>
              Let them shoot
            </WayOn>
          )}
        </Status>
      )}
      {muted && (
        <Status>
          Muted{" "}
          <WayOn action="mute" onPress={() => settings.toggle("muted")}>
            Unmute
          </WayOn>
        </Status>
      )}
      {following.id !== 0 && !can.inspect && (
        <Status>
          Following a rocket <WayOn onPress={() => following.follow(0)}>Stop following</WayOn>
        </Status>
      )}
    </>
  );
}
