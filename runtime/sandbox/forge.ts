/**
 * Builds frozen objects straight in a machine's heap.
 *
 * Making objects is most of what guidance costs: QuickJS adds properties one at a time, looking up a new
 * shape for each, and freezing doubles that. The objects that the SDK hands out have a few fixed shapes,
 * so the kernel makes one template of each, and the host copies its header, shares its shape and writes
 * the values. The result is an ordinary object to the engine and its collector.
 */
import { OBJECT, TAG, VALUE_BYTES } from "./layout.ts";
import type { Machine } from "./machine.ts";
import type { TemplateName } from "./protocol.ts";
import type { Handle, Vm } from "./vm.ts";

/** The address of a `JSObject` with one reference, which whoever receives it owns. */
export type Forged = number;

export interface Template {
  readonly object: number;
  readonly objectBytes: number;
  readonly shape: number;
  readonly propertyBytes: number;
}

export type Templates = Readonly<Record<TemplateName, Template>>;

/** About the time that one object takes, beyond the allocator's own metered work. */
const OPS_PER_OBJECT = 20;

/** dlmalloc keeps a block's size, with three flag bits, in the four bytes before it. */
function blockBytes(machine: Machine, address: number): number {
  return (machine.word(address - 4) & ~7) - 4;
}

export function readTemplate(machine: Machine, value: Handle): Template {
  const object = machine.word(value);
  return {
    object,
    objectBytes: blockBytes(machine, object),
    shape: machine.word(object + OBJECT.shape),
    propertyBytes: blockBytes(machine, machine.word(object + OBJECT.properties)),
  };
}

/** Call `begin`, then one method for each field in order. Forge the objects inside it first. */
export class Forge {
  readonly templates: Templates;
  private readonly vm: Vm;
  private readonly machine: Machine;
  private field = 0;

  constructor(vm: Vm, templates: Templates) {
    this.vm = vm;
    this.machine = vm.machine;
    this.templates = templates;
  }

  begin(template: Template): Forged {
    const { machine } = this;
    machine.spend(OPS_PER_OBJECT);
    const object = machine.c.malloc(template.objectBytes);
    this.field = machine.c.malloc(template.propertyBytes);
    for (let offset = 0; offset < template.objectBytes; offset += 4) {
      machine.setWord(object + offset, machine.word(template.object + offset));
    }
    machine.setWord(object + OBJECT.references, 1);
    machine.setWord(object + OBJECT.properties, this.field);
    this.addReference(template.shape);

    // It joins the collector's list just after its template, whose `next` it has copied.
    const link = object + OBJECT.previous;
    machine.setWord(link, template.object + OBJECT.previous);
    machine.setWord(machine.word(object + OBJECT.next), link);
    machine.setWord(template.object + OBJECT.next, link);
    return object;
  }

  private addReference(address: number): void {
    this.machine.setWord(address, this.machine.word(address) + 1);
  }

  number(value: number): this {
    this.vm.writeNumber(this.field, value);
    this.field += VALUE_BYTES;
    return this;
  }

  private tagged(tag: number, payload: number): this {
    this.vm.writeTagged(this.field, tag, payload);
    this.field += VALUE_BYTES;
    return this;
  }

  object(forged: Forged): this {
    return this.tagged(TAG.object, forged);
  }

  /** An object, or for 0 the given way of saying that there is none. */
  objectOr(forged: Forged, none: "null" | "undefined"): this {
    return forged ? this.object(forged) : this.tagged(TAG[none], 0);
  }

  /** A value that the host holds, and goes on holding. */
  shared(value: Handle): this {
    const tag = this.vm.tagOf(value);
    const payload = this.machine.word(value);
    if (tag < 0 && tag >= TAG.first) this.addReference(payload);
    return this.tagged(tag, payload);
  }

  vec(x: number, y: number): Forged {
    const vec = this.begin(this.templates.vec);
    this.number(x).number(y);
    return vec;
  }

  /** A handle that the caller owns. */
  toHandle(forged: Forged): Handle {
    const handle = this.machine.c.malloc(VALUE_BYTES);
    this.vm.writeTagged(handle, TAG.object, forged);
    return handle;
  }
}
