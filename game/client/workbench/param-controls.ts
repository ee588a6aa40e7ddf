/**
 * A control for each param of the selected mod. Only the values that the player changes are stored, and the others
 * follow the defaults in the mod's source.
 */

import { type BindingParams, Pane } from "tweakpane";
import { isLimit, type ModReport, type ParamSpec, type ParamValue, type ParamValues, resolveParams } from "#runtime";
import { button, dimText, div, element, h2, hint, setChildren } from "../dom.ts";
import { formatParam } from "../format-param.ts";
import { onChange } from "../state/changes.ts";
import { paramsOffDefault, tunedParams, tuneParams } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { type Keep, keepButton } from "./keep-button.ts";

function controlFor(name: string, { choices, min, max, step, default: initial }: ParamSpec): BindingParams {
  if (choices) return { label: name, options: choices.map((value) => ({ text: String(value), value })) };
  if (typeof initial !== "number") return { label: name };
  // Tweakpane's own format would show 0.0015 as 0.00.
  const format = formatParam;
  return { label: name, format, ...(isLimit(min) && { min }), ...(isLimit(max) && { max }), ...(step && { step }) };
}

/** Tweakpane puts the old value back, with no word, when it cannot read what was typed. */
function reportRefusedText(name: string, control: HTMLElement, holder: { value: ParamValue }): void {
  const onChanged = ({ target }: Event): void => {
    const [typed, before] = [(target as HTMLInputElement).value, holder.value];
    setTimeout(() => {
      if (holder.value === before && Number.isNaN(Number(typed)))
        notice.show("bad", `"${typed}" is not a number, so ${name} is still ${before}.`);
    });
  };
  control.addEventListener("change", onChanged, { capture: true });
}

/** Returns a function that updates the controls from the tuned values. */
function buildControls(
  { id, params, presets }: ModReport,
  presetRow: HTMLElement,
  pane: Pane,
  keep: Keep | undefined,
): () => void {
  let isRefreshing = false;
  const controls = Object.entries(params).map(([name, spec]) => {
    const holder: { value: ParamValue } = { value: spec.default };
    const binding = pane.addBinding(holder, "value", controlFor(name, spec));
    binding.disabled = !session.can.configureMods;
    binding.element.title = [spec.help, `Default: ${spec.default}`].filter(Boolean).join("\n");
    binding.on("change", ({ value }) => {
      // Steps of 0.1 add up to values such as 0.30000000000000004, and a slider with no step gives any value at all.
      const digits = spec.step || !binding.element.querySelector(":active") ? 12 : 4;
      if (!isRefreshing)
        tuneParams(id, {
          ...tunedParams(id),
          [name]: typeof value === "number" && !spec.choices ? Number(value.toPrecision(digits)) : value,
        });
    });
    if (typeof spec.default === "number" && !spec.choices) reportRefusedText(name, binding.element, holder);
    return { name, holder, binding };
  });
  const choices: [string, ParamValues][] = [["defaults", {}], ...Object.entries(presets)];
  const buttons = choices.map(([name, values]) => ({ values, control: button(name, () => tuneParams(id, values)) }));
  const keepControl = keep && keepButton(id, keep);
  const warning = element("p", { className: "warning" });
  if (!session.can.configureMods) setChildren(presetRow, dimText("The host sets these."));
  else setChildren(presetRow, ...buttons.map(({ control }) => control), keepControl, warning);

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
      binding.element.classList.toggle("tuned", tuned[name] === values[name]);
    }
    warning.textContent = controls
      .filter(({ name }) => Object.hasOwn(tuned, name) && tuned[name] !== values[name])
      .map(({ name }) => `The mod no longer allows your ${name} of ${tuned[name]}, so the default flies.`)
      .join(" ");
    isRefreshing = false;
    if (keepControl) keepControl.hidden = Object.keys(paramsOffDefault(id)).length === 0;
    for (const { values: preset, control } of buttons) control.ariaPressed = String(JSON.stringify(preset) === shown);
  };
}

export function showParamControls(section: HTMLElement, keep: Keep | undefined): void {
  let built: { key: string; pane: Pane; refresh: () => void } | undefined;
  onChange(() => {
    const mod = selection.selected;
    const key = JSON.stringify([mod?.id, mod?.name, mod?.params, mod?.presets, session.can.configureMods]);
    if (mod && built?.key !== key) {
      built?.pane.dispose();
      const [presetRow, container] = [div("row wrap"), element("div")];
      const hasParams = Object.keys(mod.params).length > 0;
      const noParams = hint("Declare params in the mod, and they get controls here.");
      setChildren(section, h2(mod.name), ...(hasParams ? [presetRow, container] : [noParams]));
      const pane = new Pane({ container });
      built = { key, pane, refresh: buildControls(mod, presetRow, pane, keep) };
    }
    built?.refresh();
  });
}
