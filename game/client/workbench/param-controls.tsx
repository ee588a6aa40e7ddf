/**
 * The selected mod's params and presets. Only the values that the player changes are stored, and the others follow
 * the defaults in the mod's source.
 */

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type ModReport, type ParamValue, type ParamValues, resolveParams } from "#runtime";
import { paramsOffDefault, tunedParams, tuneParams } from "../state/mod-settings.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { type Keep, KeepButton } from "./keep-button.tsx";
import { createParamPane, type ParamPane } from "./param-pane.ts";

function Sliders({ mod: { id, params } }: { mod: ModReport }): VNode {
  const container = useRef<HTMLDivElement>(null);
  const pane = useRef<ParamPane | undefined>(undefined);
  const tuned = tunedParams(id);
  const canTune = session.can.configureMods;
  // Each report brings a new copy of the params, and a pane that was made again would drop the slider being dragged.
  const declared = [id, canTune, JSON.stringify(params)];
  useLayoutEffect(() => {
    const tune = (name: string, value: ParamValue): void => tuneParams(id, { ...tunedParams(id), [name]: value });
    pane.current = createParamPane(container.current as HTMLElement, params, canTune ? tune : undefined);
    return pane.current.dispose;
  }, declared);
  useLayoutEffect(() => pane.current?.show(tuned), [...declared, JSON.stringify(tuned)]);
  return <div ref={container} />;
}

function Presets({ mod: { id, params, presets }, keep }: { mod: ModReport; keep: Keep | undefined }): VNode {
  const tuned = tunedParams(id);
  const values = resolveParams(params, tuned);
  const choices: [string, ParamValues][] = [["defaults", {}], ...Object.entries(presets)];
  const refused = Object.keys(params).filter((name) => Object.hasOwn(tuned, name) && tuned[name] !== values[name]);
  return (
    <div class="row wrap">
      {choices.map(([name, preset]) => (
        <Button aria-pressed={JSON.stringify(preset) === JSON.stringify(tuned)} onPress={() => tuneParams(id, preset)}>
          {name}
        </Button>
      ))}
      {keep && Object.keys(paramsOffDefault(id)).length > 0 && <KeepButton id={id} keep={keep} />}
      {refused.map((name) => (
        <p class="warning">{`The mod no longer allows your ${name} of ${tuned[name]}, so the default flies.`}</p>
      ))}
    </div>
  );
}

export function ParamControls({ keep }: { keep: Keep | undefined }): VNode | null {
  const mod = selection.selected;
  if (!mod) return null;
  return (
    <section id="params">
      <h2>{mod.name}</h2>
      {Object.keys(mod.params).length === 0 ? (
        <p class="quiet">Declare params in the mod, and they get controls here.</p>
      ) : (
        <>
          {session.can.configureMods ? <Presets mod={mod} keep={keep} /> : <p class="quiet">The host sets these.</p>}
          <Sliders mod={mod} />
        </>
      )}
    </section>
  );
}
