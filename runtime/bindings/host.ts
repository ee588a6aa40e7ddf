/** The host side of one sandbox: all that a binding can read or change. */

import type { Random } from "../common/hash.ts";
import type {
  Atom,
  CoreObjects,
  Handle,
  ObjectWriter,
  PooledInstance,
  QuickJsApi,
  Template,
} from "../quickjs/index.ts";
import type { Subject, SubjectName, Subjects } from "../world/subject.ts";
import type { WorldView } from "../world/view.ts";
import { type Interned, type LogLevel, SHARED_BUFFER_BYTES, type ShapeKind } from "./constants.ts";
import { PilotCommands } from "./pilot-commands.ts";
import { RocketCommands } from "./rocket-commands.ts";

/** Receives a mod's logs and drawings, and applies the limits on them. */
export interface Output {
  log(level: LogLevel, text: string): void;
  shape(kind: ShapeKind, numbers: number[], color: string, text: string): void;
  plot(name: string, value: number): void;
}

/** Holds what a hook asks of its subject until the hook has returned, so that a hook that fails changes nothing. */
export interface CommandBuffer<Own extends Subject = Subject> {
  clear(): void;
  applyTo(subject: Own, view: WorldView): void;
}

/** What the bindings take from the boot image. */
export interface BindingsBoot extends CoreObjects {
  readonly atoms: Readonly<Record<Interned, Atom>>;
  readonly strings: Readonly<Record<Interned, Handle>>;
  /** In the order of OBJECT_TYPES. */
  readonly objectTemplates: readonly Template[];
  readonly views: Readonly<Record<SubjectName | "world" | "draw" | "versions", Handle>>;
  /** The `noise` of every contact that is known exactly. */
  readonly noNoise: Handle;
  /** By host call id. */
  readonly fallbacks: readonly Handle[];
  readonly sharedBufferAddress: number;
}

export class Host {
  /** What the running hook's subject perceives. Bindings know the world only through this. Undefined between hooks. */
  view: WorldView | undefined = undefined;
  subject: Subject | undefined = undefined;
  /** The kind of `subject`, while there is one. */
  subjectName: SubjectName | undefined = undefined;
  /** The meter reading at which the running hook's subject has used its fair share. */
  shareEndsAt = 0;
  /** Only the buffer of the running hook's kind is applied, so a command to another kind's live view does nothing. */
  readonly commands = { pilot: new PilotCommands(), rocket: new RocketCommands() } satisfies {
    [Name in SubjectName]: CommandBuffer<Subjects[Name]>;
  };
  /** Teams and end reasons. A game has few, so each string is made once. */
  readonly strings = new Map<string, Handle>();
  /** These change when a parked sandbox resumes in another wasm instance. */
  api!: QuickJsApi;
  meter!: QuickJsApi["meter"];
  writer!: ObjectWriter;
  boot!: BindingsBoot;
  programs!: PooledInstance<BindingsBoot>["programs"];
  sharedBuffer!: Uint8Array<ArrayBuffer>;

  constructor(
    readonly output: Output,
    public random: Random,
  ) {}

  attach({ api, writer, boot, programs }: PooledInstance<BindingsBoot>): void {
    Object.assign(this, { api, writer, boot, programs, meter: api.meter });
    this.sharedBuffer = api.bytesAt(boot.sharedBufferAddress, SHARED_BUFFER_BYTES);
  }

  /** The running hook's subject, if it is of this kind. A mod can keep a live view, and use it in another kind's hook. */
  subjectIf<Name extends SubjectName>(name: Name): Subjects[Name] | undefined {
    return this.subjectName === name ? (this.subject as Subjects[Name] | undefined) : undefined;
  }

  cachedString(text: string): Handle {
    let handle = this.strings.get(text);
    if (handle === undefined) {
      handle = this.api.keep(this.api.newText(text));
      this.strings.set(text, handle);
    }
    return handle;
  }
}
