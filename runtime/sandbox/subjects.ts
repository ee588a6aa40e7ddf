/**
 * The table of the kinds of subject. Tasks, the budget, `state` and its migration, faults, drawings, snapshots and the
 * trace are the same for every kind, and take from here whatever differs.
 */

import type { Host } from "../bindings/host.ts";
import { type ContextType, END_CONTEXT, PILOT_CONTEXT, ROCKET_CONTEXT } from "../bindings/objects.ts";
import { writePilotView, writeRocketView } from "../bindings/views.ts";
import { keysOf, recordFrom } from "../common/records.ts";
import { releaseControls, type Subject, type SubjectName, type Subjects } from "../world/subject.ts";

/** The hooks that a kind can have, in the order in which they run for one subject within a tick. */
export const HookId = { launch: 0, reloaded: 1, think: 2, tick: 3, end: 4 } as const;
export type HookId = (typeof HookId)[HookKey];
type HookKey = keyof typeof HookId;
const HOOK_KEYS = keysOf(HookId);

interface Declaration<Own extends Subject> {
  /** The member of a definition that holds the kind's hooks, `state` and `thinkEvery`. "" is the definition itself. */
  readonly section: string;
  /** The hooks that a mod may give the kind, each with the object that it is passed. */
  readonly contexts: Readonly<Partial<Record<HookKey, ContextType>>>;
  /** Writes the data fields of the subject's live view, before each hook. */
  writeView(subject: Own, host: Host): void;
  /** No hook is due while this is false. */
  canAct(subject: Own): boolean;
  /** Whether the seekers' sample may lack the subject's pose, which is then taken when a hook first runs. */
  mayBeUnsampled(subject: Own): boolean;
  /** Cancels the subject's standing commands, when its mod is unloaded or put in quarantine. */
  letGo(subject: Own): void;
  /** Whether standing commands outlast a hook that fails or is throttled. Otherwise the subject is let go then too. */
  readonly keepsCommands: boolean;
}

/** Each kind's hooks run in a phase of their own. The kinds are listed in the order of their phases within a tick. */
const DECLARATIONS = {
  pilot: {
    section: "pilot",
    contexts: { think: PILOT_CONTEXT, tick: PILOT_CONTEXT },
    writeView: writePilotView,
    canAct: ({ body }: Subjects["pilot"]): boolean => body.health > 0,
    mayBeUnsampled: (): boolean => false,
    letGo: releaseControls,
    keepsCommands: false,
  },
  rocket: {
    section: "",
    contexts: {
      launch: ROCKET_CONTEXT,
      reloaded: ROCKET_CONTEXT,
      think: ROCKET_CONTEXT,
      tick: ROCKET_CONTEXT,
      end: END_CONTEXT,
    },
    writeView: writeRocketView,
    canAct: (): boolean => true,
    mayBeUnsampled: ({ age }: Subjects["rocket"]): boolean => age === 0,
    letGo(rocket): void {
      rocket.command.kind = "coast";
      rocket.lock = 0;
    },
    keepsCommands: true,
  },
} as const satisfies { [Name in SubjectName]: Declaration<Subjects[Name]> };

type Within<Section extends string> = Section extends "" ? HookKey : `${Section}.${HookKey}`;
/** A hook as faults and reports name it. */
export type HookName = Within<(typeof DECLARATIONS)[SubjectName]["section"]>;

/** A place in a mod's definition. */
export interface Member {
  readonly section: string;
  readonly key: string;
  /** The section and the key, joined by a dot. */
  readonly name: string;
}

export interface Hook extends Member {
  readonly name: HookName;
  /** Its position in HOOKS. */
  readonly index: number;
  /** Undefined if a mod cannot give the kind this hook. */
  readonly context: ContextType | undefined;
}

export interface SubjectKind extends Declaration<Subject> {
  readonly name: SubjectName;
  /** Its position in KINDS. */
  readonly phase: number;
  /** By HookId. */
  readonly hooks: readonly Hook[];
  /** Where its hooks start in HOOKS. */
  readonly firstHook: number;
  readonly state: Member;
}

export const pathOf = (section: string, ...keys: string[]): string[] => (section ? [section, ...keys] : keys);
const memberOf = (section: string, key: string): Member => ({ section, key, name: pathOf(section, key).join(".") });

export const KIND: Readonly<Record<SubjectName, SubjectKind>> = recordFrom(keysOf(DECLARATIONS), (name, phase) => {
  const declared: Declaration<Subject> = DECLARATIONS[name];
  const firstHook = phase * HOOK_KEYS.length;
  const hooks = HOOK_KEYS.map(
    (key, id) =>
      ({ ...memberOf(declared.section, key), index: firstHook + id, context: declared.contexts[key] }) as Hook,
  );
  return { ...declared, name, phase, hooks, firstHook, state: memberOf(declared.section, "state") };
});

export const KINDS: readonly SubjectKind[] = Object.values(KIND);
export const HOOKS: readonly Hook[] = KINDS.flatMap(({ hooks }) => hooks);

/** A team's memory, which subjects of every kind have in common. */
export const SHARED = memberOf("", "shared");
/** The members that make a mod's memory. */
export const MEMORIES: readonly Member[] = [...KINDS.map(({ state }) => state), SHARED];
