/** A control for each of the chosen mod's params. Only what the player moves is remembered: the rest follows the file. */

import { type BindingParams, Pane } from "tweakpane";
import { type ModReport, type ParamSpec, type ParamValue, type ParamValues, resolveParams } from "#runtime";
import { button, div, element, fill, hint, quiet } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { tunedParams, tuneParams } from "../state/mod-settings.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";

/** A param's `Infinity` arrives as the largest number there is, which is no end for a slider. */
const isBound = (value: number | undefined): value is number =>
  value !== undefined && Math.abs(value) < Number.MAX_VALUE;

function controlFor(name: string, { choices, min, max, step, default: initial }: ParamSpec): BindingParams {
  if (choices) return { label: name, options: choices.map((value) => ({ text: String(value), value })) };
  if (typeof initial !== "number") return { label: name };
  // Tweakpane's own format would show 0.0015 as 0.00.
  const format = (value: number): string => String(Number(value.toPrecision(6)));
  return { label: name, format, ...(isBound(min) && { min }), ...(isBound(max) && { max }), ...(step && { step }) };
}

/** Returns what brings the controls up to date. */
function buildControls({ id, params, presets }: ModReport, presetRow: HTMLElement, pane: Pane): () => void {
  let isRefreshing = false;
  const controls = Object.entries(params).map(([name, spec]) => {
    const holder: { value: ParamValue } = { value: spec.default };
    const binding = pane.addBinding(holder, "value", controlFor(name, spec));
    binding.disabled = !session.can.configureMods;
    binding.element.title = [spec.help, `Default: ${spec.default}`].filter(Boolean).join("\n");
    binding.on("change", ({ value }) => {
      // A step of 0.1 adds up to values such as 0.30000000000000004.
      if (!isRefreshing)
        tuneParams(id, {
          ...tunedParams(id),
          [name]: typeof value === "number" && !spec.choices ? Number(value.toPrecision(12)) : value,
        });
    });
    return { name, holder, binding };
  });
  const choices: [string, ParamValues][] = [["defaults", {}], ...Object.entries(presets)];
  const buttons = choices.map(([name, values]) => ({ values, control: button(name, () => tuneParams(id, values)) }));
  if (!session.can.configureMods) fill(presetRow, quiet("The host sets these."));
  else fill(presetRow, ...buttons.map(({ control }) => control));

  let shown = "";
  return () => {
    const tuned = tunedParams(id);
    if (shown === JSON.stringify(tuned)) return;
    shown = JSON.stringify(tuned);
    const values = resolveParams(params, tuned);
    isRefreshing = true;
    for (const { name, holder, binding } of controls) {
      holder.value = values[name] ?? holder.value;
      binding.refresh();
      binding.element.classList.toggle(
        "tuned",
        session.can.configureMods ? Object.hasOwn(tuned, name) : tuned[name] !== params[name]?.default,
      );
    }
    isRefreshing = false;
    for (const { values: preset, control } of buttons) control.ariaPressed = String(JSON.stringify(preset) === shown);
  };
}

export function showParamControls(section: HTMLElement): void {
  let built: { key: string; pane: Pane; refresh: () => void } | undefined;
  onChange(() => {
    const mod = selection.selected;
    const key = JSON.stringify([mod?.id, mod?.name, mod?.params, mod?.presets, session.can.configureMods]);
    if (mod && built?.key !== key) {
      built?.pane.dispose();
      const [presetRow, container] = [div("row wrap"), element("div")];
      const hasParams = Object.keys(mod.params).length > 0;
      const noParams = hint("Declare params in the mod, and they get controls here.");
      fill(section, element("h2", {}, mod.name), ...(hasParams ? [presetRow, container] : [noParams]));
      const pane = new Pane({ container });
      built = { key, pane, refresh: buildControls(mod, presetRow, pane) };
    }
    built?.refresh();
  });
}
