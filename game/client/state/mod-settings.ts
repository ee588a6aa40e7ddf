/** The player's settings for mods and the match. Each is both stored in the browser and sent to the session. */

import { effect } from "@preact/signals";
import { keysOf, type ParamSpecs, type ParamValues, resolveParams } from "#runtime";
import type { Switches } from "../../session/session.ts";
import type { TunedParams } from "../../store/new-defaults.ts";
import { following } from "./following.ts";
import { playback } from "./playback.ts";
import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** How long a host's page shows a change to params that the match may not have received yet. */
const ECHO_MS = 1500;

let lastTuned: { readonly id: string; readonly values: ParamValues; readonly at: number } | undefined;
const sentSwitches: Partial<Record<keyof Switches, boolean>> = {};

const withoutDefaults = (values: ParamValues, params: ParamSpecs): ParamValues =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== params[name]?.default));

/** The param values that have been tuned. A hosted match has its own, which another browser may have set. */
export function tunedParams(id: string): ParamValues {
  if (!session.roster) return (Object.hasOwn(settings.current.params, id) && settings.current.params[id]) || {};
  if (lastTuned?.id === id && performance.now() - lastTuned.at < ECHO_MS) return lastTuned.values;
  const { values = {}, params = {} } = session.mods.find((mod) => mod.id === id) ?? {};
  return withoutDefaults(values, params);
}

/** The tuned values that are flying and that differ from the defaults. A mod that is not loaded has none. */
export function paramsOffDefault(id: string): ParamValues {
  const { params = {} } = session.mods.find((mod) => mod.id === id) ?? {};
  return withoutDefaults(resolveParams(params, tunedParams(id)), params);
}

/** The values that a pack of these mods would have to carry, to fly as they do here. */
export function tunedAmong(ids: Iterable<string>): TunedParams {
  const all = [...ids].map((id) => [id, paramsOffDefault(id)] as const);
  return Object.fromEntries(all.filter(([, values]) => Object.keys(values).length > 0));
}

export function tuneParams(id: string, values: ParamValues): void {
  lastTuned = { id, values, at: performance.now() };
  void session.runner.configure({ type: "params", id, values });
  settings.update(({ params }) => ({ params: { ...params, [id]: values } }));
}

export function setModEnabled(id: string, isOn: boolean): void {
  settings.update(({ disabled }) => ({
    disabled: [...disabled.filter((other) => other !== id), ...(isOn ? [] : [id])],
  }));
  void session.runner.setDisabled(settings.current.disabled);
}

function sendStoredParams(): void {
  for (const [id, values] of Object.entries(settings.current.params))
    void session.runner.configure({ type: "params", id, values });
}

function sendChangedSwitches(): void {
  const ceasefire = settings.current.ceasefire && !playback.isBackdrop;
  // The inspector's plots are recorded only while debug drawing is on, so following a subject turns it on.
  const wanted = { drawing: settings.current.drawing || following.id !== 0, ceasefire };
  for (const type of keysOf(wanted))
    if (sentSwitches[type] !== wanted[type]) void session.runner.configure({ type, enabled: wanted[type] });
  Object.assign(sentSwitches, wanted);
}

/** Sends the stored settings to a local session, and from then on each change to a switch. */
export function sendModSettings(): void {
  sendStoredParams();
  void session.runner.setDisabled(settings.current.disabled);
  effect(sendChangedSwitches);
}

/** A hosted match outlasts the host's page, so a page takes up its settings unless it is the first to bring any. */
export function shareModSettings(): void {
  let hasStarted = false;
  session.on("switches", ({ switches }) => {
    if (session.can.configureMods) {
      const isFirst = !hasStarted && !session.roster?.isConfigured;
      if (isFirst) sendStoredParams();
      const names = isFirst ? (["ceasefire"] as const) : keysOf(switches);
      const changed = names.filter((name) => switches[name] !== sentSwitches[name]);
      const adopted = Object.fromEntries(changed.map((name) => [name, switches[name]]));
      Object.assign(sentSwitches, adopted);
      settings.update(() => adopted);
    }
    if (!hasStarted) effect(sendChangedSwitches);
    hasStarted = true;
  });
}
