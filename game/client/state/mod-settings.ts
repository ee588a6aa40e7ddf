/** The player's settings for mods and the match, which are both remembered and sent to the session. */
import { keysOf, type ParamValues } from "#runtime";
import { onChange } from "./changes.ts";
import { following } from "./following.ts";
import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** Where the mods are someone else's to configure, these are the values that the match is using. */
export function tunedParams(id: string): ParamValues {
  if (!session.can.configureMods) return session.mods.find((mod) => mod.id === id)?.values ?? {};
  const { params } = settings.current;
  return (Object.hasOwn(params, id) && params[id]) || {};
}

export function tuneParams(id: string, values: ParamValues): void {
  void session.runner.configure({ type: "params", id, values });
  settings.update(({ params }) => ({ params: { ...params, [id]: values } }));
}

export function setModEnabled(id: string, isOn: boolean): void {
  settings.update(({ disabled }) => ({
    disabled: [...disabled.filter((other) => other !== id), ...(isOn ? [] : [id])],
  }));
  void session.runner.setDisabled(settings.current.disabled);
}

/** Sends the session what was remembered, and from then on each change to a switch. */
export function sendModSettings(): void {
  const { runner } = session;
  for (const [id, values] of Object.entries(settings.current.params))
    void runner.configure({ type: "params", id, values });
  void runner.setDisabled(settings.current.disabled);
  const sent: { drawing?: boolean; ceasefire?: boolean } = {};
  onChange(() => {
    // Plots are drawings, so following a rocket needs drawing on.
    const wanted = {
      drawing: settings.current.drawing || following.rocket !== 0,
      ceasefire: settings.current.ceasefire,
    };
    for (const type of keysOf(wanted))
      if (sent[type] !== wanted[type]) void runner.configure({ type, enabled: wanted[type] });
    Object.assign(sent, wanted);
  });
}
