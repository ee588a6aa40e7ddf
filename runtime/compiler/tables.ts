/** The lists that the checker and the emitter add to, and that go into the program beside its code. */

import { SLOT, type Stop, type Type } from "../common/program.ts";

/** A list that has each item once. */
class Interned<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(key: string, make: () => Item): number {
    const index = this.indices.get(key) ?? this.items.push(make()) - 1;
    this.indices.set(key, index);
    return index;
  }
}

export class Tables {
  slots: number = SLOT.free;
  readonly places: string[] = [];
  private readonly placesByLine = new Map<string, number[]>();
  readonly stops = new Interned<Stop>();
  readonly records = new Interned<[slot: number, names: string[]]>();

  place(file: string, line: number): number {
    const lines = this.placesByLine.get(file) ?? [];
    if (lines.length === 0) this.placesByLine.set(file, lines);
    lines[line] ??= this.places.push(`${file}:${line}`) - 1;
    return lines[line];
  }

  stop(place: number, error: string, ...text: string[]): number {
    return this.stops.indexOf(`${place} ${error} ${text.join("\0")}`, () => ({ place, error, text }));
  }

  takeSlots(count: number): number {
    this.slots += count;
    return this.slots - count;
  }

  /** Gives each object in the type a slot, from which the host learns its keys. */
  withSlots(type: Type): Type {
    if (!("fields" in type)) return type;
    const fields = type.fields.map(([name, field]) => [name, this.withSlots(field)] as const);
    if (type.kind !== "object") return { ...type, fields };
    const names = fields.map(([name]) => name);
    const index = this.records.indexOf(names.join(), () => [this.takeSlots(1), names]);
    return { ...type, fields, slot: this.records.items[index]?.[0] ?? 0 };
  }
}
