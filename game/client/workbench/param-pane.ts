/** A Tweakpane control for each param of a mod. */

import { type BindingParams, Pane } from "tweakpane";
import { isLimit, type ParamSpec, type ParamSpecs, type ParamValue, type ParamValues, resolveParams } from "#runtime";
import { notice } from "../state/notice.ts";
import { formatParam } from "../ui/format.ts";

export interface ParamPane {
  show(tuned: ParamValues): void;
  dispose(): void;
}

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
    notice.clear("tune");
    setTimeout(() => {
      if (holder.value === before && Number.isNaN(Number(typed)))
        notice.fail("tune", `"${typed}" is not a number, so ${name} is still ${before}.`);
    });
  };
  control.addEventListener("change", onChanged, { capture: true });
}

/** @param tune Omitted if the controls only show the values. */
export function createParamPane(
  container: HTMLElement,
  params: ParamSpecs,
  tune?: (name: string, value: ParamValue) => void,
): ParamPane {
  const pane = new Pane({ container });
  let isShowing = false;
  const controls = Object.entries(params).map(([name, spec]) => {
    const holder: { value: ParamValue } = { value: spec.default };
    const binding = pane.addBinding(holder, "value", controlFor(name, spec));
    binding.disabled = !tune;
    binding.element.title = [spec.help, `Default: ${spec.default}`].filter(Boolean).join("\n");
    binding.on("change", ({ value }) => {
      // Steps of 0.1 add up to values such as 0.30000000000000004, and a slider with no step gives any value at all.
      const digits = spec.step || !binding.element.querySelector(":active") ? 12 : 4;
      if (!isShowing)
        tune?.(name, typeof value === "number" && !spec.choices ? Number(value.toPrecision(digits)) : value);
    });
    if (typeof spec.default === "number" && !spec.choices) reportRefusedText(name, binding.element, holder);
    return { name, holder, binding };
  });
  return {
    show(tuned): void {
      const values = resolveParams(params, tuned);
      isShowing = true;
      for (const { name, holder, binding } of controls) {
        holder.value = values[name] ?? holder.value;
        binding.refresh();
        binding.element.classList.toggle("tuned", tuned[name] === values[name]);
      }
      isShowing = false;
    },
    dispose: () => pane.dispose(),
  };
}
