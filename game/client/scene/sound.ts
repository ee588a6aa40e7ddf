/** Sound effects, all synthesised from oscillators and white noise with the Web Audio API. */

import type { Point } from "#runtime";
import type { EffectEvent, Frame } from "../../session/frame.ts";
import { playback } from "../state/playback.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import type { Camera } from "./camera.ts";
import { isPop } from "./explosions.ts";

interface Voice {
  readonly wave: OscillatorType | "noise";
  /** `from` and `to` are a frequency sweep in Hz: of the pitch or, for noise, of a low-pass filter's cutoff. */
  readonly from: number;
  readonly to: number;
  readonly seconds: number;
  readonly volume: number;
}

const VOICES = {
  launch: { wave: "noise", from: 500, to: 2600, seconds: 0.22, volume: 0.3 },
  blast: { wave: "noise", from: 1400, to: 60, seconds: 0.55, volume: 0.8 },
  pop: { wave: "square", from: 900, to: 200, seconds: 0.09, volume: 0.12 },
  burst: { wave: "noise", from: 6000, to: 900, seconds: 0.08, volume: 0.4 },
  dash: { wave: "triangle", from: 180, to: 620, seconds: 0.16, volume: 0.25 },
  flare: { wave: "noise", from: 3000, to: 7000, seconds: 0.4, volume: 0.2 },
  rebound: { wave: "triangle", from: 700, to: 350, seconds: 0.06, volume: 0.2 },
  heal: { wave: "sine", from: 520, to: 1040, seconds: 0.25, volume: 0.25 },
  hit: { wave: "triangle", from: 1200, to: 1500, seconds: 0.07, volume: 0.25 },
  hurt: { wave: "sawtooth", from: 170, to: 70, seconds: 0.2, volume: 0.25 },
  beep: { wave: "square", from: 1320, to: 1320, seconds: 0.045, volume: 0.06 },
} as const satisfies Record<string, Voice>;

type SoundName = keyof typeof VOICES;

const AUDIBLE_RANGE = 1500;
/** A sound is not repeated within this time, so that rockets which land together make one bang. */
const REPEAT_GAP_SECONDS = 0.04;

/** The lock detector beeps faster as the rocket gets nearer. */
export function secondsBetweenBeeps(distance: number): number {
  return Math.min(0.6, 0.06 + distance / 2400);
}

export class Sound {
  private audio: { context: AudioContext; out: AudioNode; noise: AudioBuffer } | undefined;
  private readonly playedAt = new Map<SoundName, number>();

  constructor(private readonly camera: Camera) {
    // Browsers allow sound only after a gesture.
    for (const gesture of ["pointerdown", "keydown"]) window.addEventListener(gesture, () => this.startAudio());
    session.on("frame", ({ frame }) => this.playSoundsOf(frame));
  }

  private startAudio(): void {
    if (this.audio) return void this.audio.context.resume();
    const context = new AudioContext();
    const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
    noise.copyToChannel(
      Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
      0,
    );
    const out = context.createDynamicsCompressor();
    out.connect(context.destination);
    this.audio = { context, out, noise };
  }

  private nameFor(effect: EffectEvent): SoundName | undefined {
    const you = session.arena?.you;
    if (effect.type === "hurt") return effect.seat === you ? "hurt" : effect.by === you ? "hit" : undefined;
    return effect.type === "kill" ? undefined : effect.type;
  }

  private playSoundsOf({ effects, blasts, threat }: Frame): void {
    if (settings.current.muted || playback.isPaused || document.querySelector("dialog")) return;
    for (const blast of blasts) this.play(isPop(blast) ? "pop" : "blast", blast);
    for (const effect of effects) {
      const name = this.nameFor(effect);
      if (name) this.play(name, effect.type === "hurt" ? undefined : effect);
    }
    if (threat) this.play("beep", undefined, secondsBetweenBeeps(threat.distance), Math.cos(threat.bearing));
  }

  private play(name: SoundName, at: Point | undefined, gap = REPEAT_GAP_SECONDS, pan = 0): void {
    if (!this.audio) return;
    const { context, out, noise } = this.audio;
    const now = context.currentTime;
    const { x, y } = this.camera.centre;
    const nearness = at ? 1 - Math.hypot(at.x - x, at.y - y) / AUDIBLE_RANGE : 1;
    if (nearness <= 0 || now - (this.playedAt.get(name) ?? -1) < gap) return;
    this.playedAt.set(name, now);

    const { wave, from, to, seconds, volume }: Voice = VOICES[name];
    const source =
      wave === "noise"
        ? new AudioBufferSourceNode(context, { buffer: noise })
        : new OscillatorNode(context, { type: wave });
    const filter = new BiquadFilterNode(context, { frequency: 8000 });
    const sweep = source instanceof OscillatorNode ? source.frequency : filter.frequency;
    sweep.setValueAtTime(from, now).exponentialRampToValueAtTime(to, now + seconds);
    const gain = new GainNode(context);
    gain.gain.setValueAtTime(volume * nearness * nearness, now).exponentialRampToValueAtTime(0.001, now + seconds);
    source
      .connect(filter)
      .connect(gain)
      .connect(new StereoPannerNode(context, { pan: at ? (at.x - x) / AUDIBLE_RANGE : pan }))
      .connect(out);
    source.start();
    source.stop(now + seconds);
  }
}
