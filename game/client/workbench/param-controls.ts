/** A control for each of the chosen mod's params. Only what the player moves is remembered: the rest follows the file. */
import { type BindingParams, Pane } from "tweakpane";
import { type ParamSpec, type ParamValue, type ParamValues, resolveParams } from "../../../runtime/loader/params.ts";
import type { ModReport } from "../../../runtime/scheduler/report.ts";
import { button, element, fill } from "../dom.ts";
import type { Desk } from "../state/playback.ts";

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
function buildControls(desk: Desk, { id, params, presets }: ModReport, presetRow: HTMLElement, pane: Pane): () => void {
  let isRefreshing = false;
  const controls = Object.entries(params).map(([name, spec]) => {
    const holder: { value: ParamValue } = { value: spec.default };
    const binding = pane.addBinding(holder, "value", controlFor(name, spec));
    binding.disabled = desk.isGuest;
    binding.element.title = [spec.help, `Default: ${spec.default}`].filter(Boolean).join("\n");
    binding.on("change", ({ value }) => {
      // A step of 0.1 adds up to values such as 0.30000000000000004.
      if (!isRefreshing)
        desk.tune(id, {
          ...desk.tuned(id),
          [name]: typeof value === "number" && !spec.choices ? Number(value.toPrecision(12)) : value,
        });
    });
    return { name, holder, binding };
  });
  const choices: [string, ParamValues][] = [["defaults", {}], ...Object.entries(presets)];
  const buttons = choices.map(([name, values]) => ({ values, control: button(name, () => desk.tune(id, values)) }));
  if (desk.isGuest) fill(presetRow, element("span", { className: "quiet" }, "The host sets these."));
  else fill(presetRow, ...buttons.map(({ control }) => control));

  let shown = "";
  return () => {
    const tuned = desk.tuned(id);
    if (shown === JSON.stringify(tuned)) return;
    shown = JSON.stringify(tuned);
    const values = resolveParams(params, tuned);
    isRefreshing = true;
    for (const { name, holder, binding } of controls) {
      holder.value = values[name] ?? holder.value;
      binding.refresh();
      binding.element.classList.toggle(
        "tuned",
        desk.isGuest ? tuned[name] !== params[name]?.default : Object.hasOwn(tuned, name),
      );
    }
    isRefreshing = false;
    for (const { values: preset, control } of buttons) control.ariaPressed = String(JSON.stringify(preset) === shown);
  };
}

export function showParamControls(desk: Desk, section: HTMLElement): void {
  let built: { key: string; pane: Pane; refresh: () => void } | undefined;
  desk.onChange(() => {
    const mod = desk.selected;
    const key = JSON.stringify([mod?.id, mod?.name, mod?.params, mod?.presets, desk.isGuest]);
    if (mod && built?.key !== key) {
      built?.pane.dispose();
      const [presetRow, container] = [element("div", { className: "row wrap" }), element("div")];
      const hasParams = Object.keys(mod.params).length > 0;
      const hint = element("p", { className: "quiet" }, "Declare params in the mod, and they get controls here.");
      fill(section, element("h2", {}, mod.name), ...(hasParams ? [presetRow, container] : [hint]));
      const pane = new Pane({ container });
      built = { key, pane, refresh: buildControls(desk, mod, presetRow, pane) };
    }
    built?.refresh();
  });
}
