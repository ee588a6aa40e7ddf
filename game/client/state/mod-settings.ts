/** The player's settings for mods and the match. Each is both stored in the browser and sent to the session. */
import { keysOf, type ParamValues } from "#runtime";
import { onChange } from "./changes.ts";
import { following } from "./following.ts";
import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** The param values that the player has tuned or, if the player cannot configure mods, the match's values. */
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

/** Sends the stored settings to the session, and from then on each change to `drawing` or `ceasefire`. */
export function sendModSettings(): void {
  const { runner } = session;
  for (const [id, values] of Object.entries(settings.current.params))
    void runner.configure({ type: "params", id, values });
  void runner.setDisabled(settings.current.disabled);
  const sent: { drawing?: boolean; ceasefire?: boolean } = {};
  onChange(() => {
    // The inspector's plots are recorded only while debug drawing is on, so following a rocket turns it on.
    const wanted = {
      drawing: settings.current.drawing || following.rocket !== 0,
      ceasefire: settings.current.ceasefire,
    };
    for (const type of keysOf(wanted))
      if (sent[type] !== wanted[type]) void runner.configure({ type, enabled: wanted[type] });
    Object.assign(sent, wanted);
  });
}
