/** Numbers the functions, constants, slots, places and stops of a program, in the lists that go beside its code. */

import { type CompiledFunction, type Constant, SLOT, type Stop, type Type } from "../common/program.ts";
import type { Declaration } from "./check/context.ts";
import { lineOf } from "./check/syntax.ts";
import type { Linker } from "./emit/body.ts";
import { type Id, type IrFunction, type Place, partsOf } from "./ir.ts";

/** A list that has each item once. */
class Interned<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<unknown, number>();

  indexOf(key: unknown, make: () => Item): number {
    const index = this.indices.get(key) ?? this.items.push(make()) - 1;
    this.indices.set(key, index);
    return index;
  }
}

/** All that a function uses, itself or through the functions that it calls. */
export function usesOf({ uses }: IrFunction, checked: ReadonlyMap<Id, IrFunction>): Set<Id> {
  const all = new Set(uses);
  for (const used of all) for (const further of checked.get(used)?.uses ?? []) all.add(further);
  return all;
}

interface SlottedDeclaration {
  readonly declaration: Declaration;
  readonly slot: number;
}

export class Tables implements Linker {
  slots: number = SLOT.free;
  readonly functions: CompiledFunction[];
  readonly constants: Constant[] = [];
  readonly places = new Interned<string>();
  readonly stops = new Interned<Stop>();
  readonly records = new Interned<[slot: number, names: string[]]>();
  /** Each declaration that the program uses, and the slot that has to be filled with its value. */
  readonly declared = new Map<Id, SlottedDeclaration>();
  private readonly positions = new Map<Id, number>();
  private readonly cells = new Map<Id, number>();

  constructor(functions: readonly IrFunction[], declarationOf: (id: Id) => Declaration) {
    const declare = (id: Id, slots: number): void => {
      if (!this.declared.has(id))
        this.declared.set(id, { declaration: declarationOf(id), slot: this.takeSlots(slots) });
    };
    for (const [position, { id }] of functions.entries()) {
      declare(id, 2);
      this.positions.set(id, position);
    }
    for (const id of functions.flatMap(({ uses }) => uses)) declare(id, 1);
    let cell = 0;
    for (const [id, type] of new Map(functions.flatMap(({ constants }) => [...constants]))) {
      const { declaration, slot } = this.lookUp(id);
      this.constants.push({ name: declaration.name, type: this.withSlots(type), slot, cell });
      this.cells.set(id, cell);
      cell += partsOf(type).length;
    }
    const byId = new Map(functions.map((checked) => [checked.id, checked]));
    this.functions = functions.map((checked) => this.describe(checked, usesOf(checked, byId)));
  }

  private lookUp(id: Id): SlottedDeclaration {
    return this.declared.get(id) as SlottedDeclaration;
  }

  private describe({ id, parameters, result }: IrFunction, uses: ReadonlySet<Id>): CompiledFunction {
    const { declaration, slot } = this.lookUp(id);
    return {
      name: declaration.name,
      place: `${declaration.file.path}:${lineOf(declaration.node)}`,
      slot,
      parameters: parameters.map((parameter) => ({ ...parameter, type: this.withSlots(parameter.type) })),
      result: this.withSlots(result),
      constants: [...this.cells.keys()].flatMap((constant, index) => (uses.has(constant) ? index : [])),
      needs: [...uses].map((used) => this.lookUp(used).slot),
    };
  }

  functionOf(id: Id): number {
    return this.positions.get(id) as number;
  }

  cellOf(id: Id): number {
    return this.cells.get(id) as number;
  }

  placeOf({ owner, offset }: Place): number {
    const { file, statement } = this.lookUp(owner).declaration;
    const text = `${file.path}:${lineOf(statement) + offset}`;
    return this.places.indexOf(text, () => text);
  }

  stopOf(stop: Stop<Place>): number {
    return this.stops.indexOf(stop, () => ({ ...stop, place: this.placeOf(stop.place) }));
  }

  private takeSlots(count: number): number {
    this.slots += count;
    return this.slots - count;
  }

  /** Gives each object in the type a slot, from which the host learns its keys. */
  private withSlots(type: Type): Type {
    if (!("fields" in type)) return type;
    const fields = type.fields.map(([name, field]) => [name, this.withSlots(field)] as const);
    if (type.kind !== "object") return { ...type, fields };
    const names = fields.map(([name]) => name);
    const index = this.records.indexOf(names.join(), () => [this.takeSlots(1), names]);
    return { ...type, fields, slot: this.records.items[index]?.[0] ?? 0 };
  }
}
