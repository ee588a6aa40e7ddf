/** The small components that every view uses. */

import type { ButtonHTMLAttributes, ComponentChildren, SelectHTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

type ButtonProps = Omit<ButtonHTMLAttributes, "onClick" | "role"> & { readonly onPress: () => unknown };

/** A mouse click does not leave the button focused, so that the next press of Space goes to the game. */
export function Button({ onPress, ...attributes }: ButtonProps): VNode {
  return (
    <button
      type="button"
      {...attributes}
      onClick={({ detail, currentTarget }) => {
        if (detail > 0) currentTarget.blur();
        onPress();
      }}
    />
  );
}

/** A handler of `mousedown`, for a panel whose buttons should leave the keyboard where it is, such as in the code. */
export function keepFocus(event: MouseEvent): void {
  if (event.target instanceof HTMLButtonElement) event.preventDefault();
}

export interface Choice<Value> {
  readonly value: Value;
  readonly label: string;
  readonly isDisabled?: boolean;
  readonly isHidden?: boolean;
  /** The heading that it is listed under. A group's choices must stand together. */
  readonly group?: string;
}

export const choicesOf = <Value extends string>(names: readonly Value[]): Choice<Value>[] =>
  names.map((name) => ({ value: name, label: name }));

interface SelectProps<Value> extends Pick<SelectHTMLAttributes, "class" | "disabled" | "onPointerEnter"> {
  readonly label: string;
  readonly value: Value;
  readonly choices: readonly Choice<Value>[];
  onChoose(value: Value, list: HTMLSelectElement): unknown;
}

const optionOf = ({ value, label, isDisabled, isHidden }: Choice<string | number>): VNode => (
  <option key={value} value={value} disabled={isDisabled} hidden={isHidden}>
    {label}
  </option>
);

/** A list that shows `value` until `onChoose` has changed it, which it may fail to do. */
export function Select<Value extends string | number>(props: SelectProps<Value>): VNode {
  const { label, value, choices, onChoose, ...attributes } = props;
  const list = useRef<HTMLSelectElement>(null);
  const index = choices.findIndex((choice) => choice.value === value);
  const show = (): void => {
    if (list.current) list.current.selectedIndex = Math.max(0, index);
  };
  // To set the list on every render would undo a choice that is being made in it.
  useLayoutEffect(show, [index, value, choices.length]);
  return (
    <select
      {...attributes}
      ref={list}
      aria-label={label}
      onChange={({ currentTarget }) => {
        const chosen = choices[currentTarget.selectedIndex];
        show();
        if (chosen) onChoose(chosen.value, currentTarget);
      }}
    >
      {[...new Set(choices.map(({ group }) => group))].map((group) => {
        const options = choices.filter((choice) => choice.group === group).map(optionOf);
        return group === undefined ? options : <optgroup label={group}>{options}</optgroup>;
      })}
    </select>
  );
}

interface CheckboxProps {
  readonly isChecked: boolean;
  readonly children: ComponentChildren;
  onToggle(): unknown;
}

export function Checkbox({ isChecked, onToggle, children }: CheckboxProps): VNode {
  return (
    <label class="row">
      <input type="checkbox" checked={isChecked} onChange={onToggle} />
      {children}
    </label>
  );
}

export const Swatch = ({ color }: { color: string }): VNode => <span class="swatch" style={{ background: color }} />;

interface RowProps {
  readonly cells: readonly ComponentChildren[];
  readonly class?: string | undefined;
}

export function Row({ cells, ...attributes }: RowProps): VNode {
  return (
    <tr {...attributes}>
      {cells.map((cell) => (
        <td>{cell}</td>
      ))}
    </tr>
  );
}

export function Table({ headings, children }: { headings?: readonly string[]; children: ComponentChildren }): VNode {
  return (
    <table>
      {headings && (
        <tr>
          {headings.map((heading) => (
            <th>{heading}</th>
          ))}
        </tr>
      )}
      {children}
    </table>
  );
}

/** Shows an element that a library owns, such as Monaco's, and that has to outlast the component. */
export function Adopted({ element, ...attributes }: { element: HTMLElement; class: string }): VNode {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => parent.current?.append(element), [element]);
  return <div {...attributes} ref={parent} />;
}
