/**
 * Records what each line of a mod computed and cost. The ops that the probes take are given back to the meter, so a
 * traced mod has the budget that it would have had. Each probe's cost is known to within a few ops, so `opsLeft` may
 * differ, and a call that ends close to its limit may overrun in only one of the traced and the real flight.
 */

import type { Host } from "../bindings/host.ts";
import { instrumentMod, type Probe } from "../loader/instrument.ts";
import { type CompiledMod, sourceOf } from "../loader/mod.ts";
import { CALIBRATION, type ProbeCall, type ProbeListener } from "../sandbox/probe-listener.ts";
import { HOOKS, type Hook } from "../sandbox/subjects.ts";
import type { UsageReport } from "./usage.ts";

export interface TracedLine {
  readonly line: number;
  ops: number;
  /** Such as "aim = vec(1, 2)". A line that ran many times has its last values. */
  readonly values: string[];
  runs: number;
}

export interface TracedFile {
  readonly file: string;
  /** The text that was traced. */
  readonly text: string;
  readonly lines: readonly TracedLine[];
  /** The offsets of each statement or branch that was not reached, in the functions that ran. */
  readonly skipped: readonly (readonly [start: number, end: number])[];
}

interface Tally {
  /** In the order of HOOKS. */
  readonly ops: number[];
  runs: number;
  value: string | undefined;
}

/** Formatting is not charged to the mod, so it needs limits of its own. */
const MAX_VALUES_PER_HOOK = 1000;
const MAX_FORMATTING_OPS = 50_000;
const MAX_VALUE_LENGTH = 80;

const shortened = (text: string): string =>
  text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;

/** Listens to one version of one mod. */
class LineRecorder implements ProbeListener {
  readonly instrumented: CompiledMod;
  private readonly probes: readonly Probe[];
  private tallies = new Map<Probe, Tally>();
  private readonly overheads = new Map<number, number>();
  private isRecording = false;
  private hookIndex = 0;
  private valuesLeft = 0;
  /** The probe whose line is running, and the meter's reading when it was passed. */
  private current: Tally | undefined;
  private reading = 0;
  private host: Host | undefined;
  /** Stand-ins for the probes that compiled functions do not have, by place. */
  private readonly compiledLines = new Map<string, Probe>();

  constructor(
    private readonly mod: CompiledMod,
    private readonly subject: number | undefined,
  ) {
    ({ instrumented: this.instrumented, probes: this.probes } = instrumentMod(mod));
  }

  beginHook(hook: Hook, id: number, allowance: number): void {
    this.hookIndex = hook.index;
    this.isRecording = id === (this.subject ?? id);
    this.valuesLeft = id === this.subject ? MAX_VALUES_PER_HOOK : 0;
    this.current = undefined;
    this.reading = allowance;
  }

  onProbe(call: ProbeCall, host: Host): void {
    const { meter } = host;
    this.host = host;
    const index = call.number(0);
    const probe = this.probes[index];
    const text = call.isUndefined(1) ? undefined : call.text(1);
    const spent = this.reading - meter.opsLeft() - this.takeCompiled();
    if (!probe) this.overheads.set(index, spent);
    // A refund always leaves an op spent, so that no loop can run for nothing.
    else if (meter.opsLeft() >= 0) {
      const overhead = text === undefined ? (this.overheads.get(CALIBRATION[probe.type]) ?? 0) : MAX_FORMATTING_OPS;
      const refund = Math.max(0, Math.min(overhead, spent - (text === undefined ? 1 : 0)));
      meter.spend(-refund);
      if (this.isRecording) this.record(probe, spent - refund, text);
    }
    this.reading = meter.opsLeft();
    call.returnBoolean(probe?.type === "value" && text === undefined && this.valuesLeft-- > 0);
  }

  private tallyOf(probe: Probe): Tally {
    const tally = this.tallies.get(probe) ?? { ops: HOOKS.map(() => 0), runs: 0, value: undefined };
    this.tallies.set(probe, tally);
    return tally;
  }

  /** Gives the lines of compiled functions what they have counted since the last probe, and returns the sum. */
  private takeCompiled(): number {
    let sum = 0;
    this.host?.programs.takeCounts((place, ops) => {
      sum += ops;
      if (!this.current) return;
      const at = place.lastIndexOf(":");
      const [file, line] = [place.slice(0, at), Number(place.slice(at + 1))];
      const probe = this.compiledLines.get(place) ?? {
        type: "resume",
        file,
        line,
        start: 0,
        end: 0,
        owner: -1,
        label: "",
      };
      this.compiledLines.set(place, probe);
      this.charge(this.tallyOf(probe), ops);
    });
    return sum;
  }

  /** The ops since the last probe are those of that probe's line. */
  private record(probe: Probe, ops: number, text: string | undefined): void {
    const tally = this.tallyOf(probe);
    this.charge(this.current ?? tally, ops);
    this.current = tally;
    if (text === undefined) tally.runs++;
    else tally.value = shortened(text.replace(/^result\t/, ""));
  }

  private charge({ ops: byHook }: Tally, ops: number): void {
    byHook[this.hookIndex] = (byHook[this.hookIndex] ?? 0) + Math.max(0, ops);
  }

  endHook(opsLeft: number): void {
    if (this.current) this.charge(this.current, this.reading - opsLeft - this.takeCompiled());
    this.isRecording = false;
    this.valuesLeft = 0;
    this.current = undefined;
  }

  take(spent: UsageReport["hooks"] | undefined): TracedFile[] {
    const { tallies } = this;
    const probes = [...this.probes, ...this.compiledLines.values()];
    this.tallies = new Map();
    const scales = HOOKS.map(({ name }, hookIndex) => {
      const traced = [...tallies.values()].reduce((sum, { ops }) => sum + (ops[hookIndex] ?? 0), 0);
      return spent && traced > 0 ? (spent[name]?.ops ?? 0) / traced : 1;
    });
    const files = new Set([...tallies.keys()].map(({ file }) => file));
    return [...files].map((file) => {
      const own = probes.filter((probe) => probe.file === file).sort((a, b) => a.start - b.start);
      const entered = new Set(own.filter((probe) => tallies.has(probe)).map(({ owner }) => owner));
      const lines = new Map<number, TracedLine>();
      for (const probe of own) {
        const tally = tallies.get(probe);
        if (!tally) continue;
        const line = lines.get(probe.line) ?? { line: probe.line, ops: 0, values: [], runs: 0 };
        lines.set(probe.line, line);
        line.ops += Math.round(tally.ops.reduce((sum, ops, hookIndex) => sum + ops * (scales[hookIndex] ?? 1), 0));
        line.runs = Math.max(line.runs, tally.runs);
        if (tally.value !== undefined) line.values.push(probe.label + tally.value);
      }
      const skipped = own
        .filter((probe) => probe.type === "reach" && entered.has(probe.owner) && !tallies.has(probe))
        .map(({ start, end }) => [start, end] as const);
      return { file, text: sourceOf(this.mod, file) ?? "", lines: [...lines.values()], skipped };
    });
  }
}

/** Traces one mod id through its reloads. */
export class Tracer {
  private readonly recorders: LineRecorder[] = [];

  /** @param subject The id of the only subject to record, with its values. Without one, all subjects' ops are recorded. */
  constructor(private readonly subject?: number) {}

  listenerFor(mod: CompiledMod): ProbeListener {
    const recorder = new LineRecorder(mod, this.subject);
    this.recorders.push(recorder);
    return recorder;
  }

  /**
   * Returns what has been recorded since the last call.
   * @param spent What each hook cost without tracing. The ops of each hook's lines are scaled to add up to that.
   */
  take(spent?: UsageReport["hooks"]): TracedFile[] {
    return this.recorders.flatMap((recorder) => recorder.take(spent));
  }
}
