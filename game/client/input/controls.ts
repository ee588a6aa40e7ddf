/** Turns the keyboard, the mouse and a gamepad into player input for the session and actions on the page's stores. */

import { computed, effect, untracked } from "@preact/signals";
import type { Point } from "#runtime";
import { ROCKET } from "../../session/frame.ts";
import { type PlayerInput, packButtons } from "../../sim/setup.ts";
import type { Camera } from "../scene/camera.ts";
import { type Action, actionOf, isPageKey, modNumberOf } from "../state/bindings.ts";
import { code as editor } from "../state/code.ts";
import { following } from "../state/following.ts";
import { handover } from "../state/handover.ts";
import { layout } from "../state/layout.ts";
import { playback } from "../state/playback.ts";
import { rewind } from "../state/rewind.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { pressDefaultButton, topDialog } from "../ui/dialog.tsx";
import { isTextField } from "./focus.ts";
import { type PadState, readGamepad } from "./gamepad.ts";

const PICK_RADIUS_PX = 28;
/** A trackpad sends dozens of wheel events for one flick. */
const WHEEL_GAP_MS = 120;
const STICK_AIM_DISTANCE = 450;
const MOUSE = { left: 0, middle: 1, right: 2 } as const;

/** The actions that happen once per key press. The other actions last for as long as their key is held. */
const ON_PRESS: Partial<Record<Action, () => void>> = {
  pilot: () => handover.toggle(),
  pause: () => playback.togglePause(),
  step: () => playback.step(),
  back: () => playback.stepBack(),
  slower: () => playback.shiftSpeed(-1),
  faster: () => playback.shiftSpeed(1),
  drawing: () => settings.toggle("drawing"),
  followShots: () => settings.toggle("followShots"),
  ceasefire: () => settings.toggle("ceasefire"),
  mute: () => settings.toggle("muted"),
  workbench: () => layout.setWorkbenchOpen(!layout.isWorkbenchOpen),
};

function isForUi({ target, code }: KeyboardEvent): boolean {
  if (topDialog() || editor.hasFocus || (target instanceof HTMLButtonElement && code === "Space")) return true;
  // A param's slider has the focus only if Tab took it there.
  return (
    isTextField(target) ||
    (code.startsWith("Arrow") && target instanceof HTMLInputElement && target.type === "range") ||
    (code.startsWith("Arrow") && target instanceof HTMLDivElement && !!target.closest("#params"))
  );
}

export class Controls {
  private readonly held = new Map<string, Action>();
  private readonly buttons = new Set<number>();
  private readonly pointer = { x: window.innerWidth / 2, y: window.innerHeight / 2 };
  private pad: PadState | undefined;
  /** The right stick's last direction. Using the mouse clears it, so the device that was used last does the aiming. */
  private stickAim: Point | undefined;
  private lastWheelAt = 0;
  private wasActing = false;
  private sent = "";

  constructor(
    private readonly camera: Camera,
    surface: HTMLElement,
    private readonly openMenu: () => void,
  ) {
    const listen = <Type extends keyof HTMLElementEventMap>(
      target: EventTarget,
      type: Type,
      handle: (event: HTMLElementEventMap[Type]) => void,
    ): void => {
      const listener = (event: Event): void => {
        handle(event as HTMLElementEventMap[Type]);
        this.send();
      };
      target.addEventListener(type, listener, { passive: false });
    };
    listen(window, "keydown", (event) => this.onKeyDown(event));
    listen(window, "keyup", ({ code }) => this.held.delete(code));
    listen(window, "blur", () => {
      this.held.clear();
      this.buttons.clear();
    });
    // A key that is still down when the editor takes the keyboard would otherwise keep the player running.
    listen(window, "focusin", () => editor.hasFocus && this.held.clear());
    listen(window, "mousemove", (event) => this.trackPointer(event));
    listen(window, "mouseup", ({ button }) => this.buttons.delete(button));
    listen(surface, "mousedown", (event) => this.onMouseDown(event));
    listen(surface, "contextmenu", (event) => event.preventDefault());
    listen(surface, "wheel", (event) => this.onWheel(event));
    // A new match has received no input yet, so the next `send` must not be skipped as a duplicate.
    session.on("arena", () => {
      this.sent = "";
    });
    // The choice of mod is part of the input, and a range has to hear of it even while no frame is drawn.
    const choice = computed(() => selection.id !== undefined && `${selection.id} ${handover.isOn}`);
    effect(() => {
      if (choice.value) untracked(() => this.send());
    });
  }

  private isHeld(action: Action): boolean {
    return (
      [...this.held.values()].includes(action) ||
      (this.pad?.held as ReadonlySet<string> | undefined)?.has(action) === true
    );
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (isForUi(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const { code } = event;
    const action = actionOf(settings.current.keys, code);
    const numbered = selection.page[(modNumberOf(code) ?? 0) - 1];
    if (action) {
      this.held.set(code, action);
      if (!event.repeat || action === "step" || action === "back") ON_PRESS[action]?.();
    } else if (numbered) selection.select(numbered.id);
    else if (isPageKey(code)) selection.turnPage();
    else if (code !== "Escape") return;
    else if (rewind.ghosts.length > 0) rewind.hideGhosts();
    else if (following.ghosts || following.id) following.clear();
    else this.openMenu();
    event.preventDefault();
  }

  private trackPointer({ clientX, clientY }: MouseEvent): void {
    Object.assign(this.pointer, { x: clientX, y: clientY });
    this.stickAim = undefined;
  }

  /**
   * Follows a rocket or a pilot, or shoots. In a fight at full speed only the middle button picks, so that no shot is lost
   * to a rocket that passes under the pointer. Another's player is what one shoots at, even in slow motion.
   */
  private onMouseDown(event: MouseEvent): void {
    this.trackPointer(event);
    const you = session.arena?.you;
    const canPickAll = event.button === MOUSE.middle || playback.isPaused || you === null;
    const { pilots = [], seats = [], rockets = [] } = session.frame ?? {};
    const subjects = pilots.flatMap(({ id, seat }) => {
      const { x = 0, y = 0, health = 0 } = seats[seat] ?? {};
      return health > 0 && (canPickAll || seat === you) ? { id, x, y } : [];
    });
    if (canPickAll || playback.speed < 1)
      for (let row = 0; row < rockets.length; row += ROCKET.length) {
        const [id = 0, x = 0, y = 0] = [ROCKET.id, ROCKET.x, ROCKET.y].map((column) => rockets[row + column]);
        subjects.push({ id, x, y });
      }
    const picked = this.nearestToPointer(subjects);
    if (picked) {
      if (session.can.inspect) layout.setWorkbenchOpen(true);
      following.follow(picked);
    } else this.buttons.add(event.button);
  }

  /** Returns an id, or 0 if no subject is near. */
  private nearestToPointer(subjects: readonly (Point & { readonly id: number })[]): number {
    const { x, y } = this.camera.toWorld(this.pointer);
    let nearest = PICK_RADIUS_PX / this.camera.zoom;
    let id = 0;
    for (const subject of subjects) {
      const distance = Math.hypot(subject.x - x, subject.y - y);
      if (distance < nearest) [nearest, id] = [distance, subject.id];
    }
    return id;
  }

  private onWheel(event: WheelEvent): void {
    if (event.ctrlKey || event.deltaY === 0) return;
    event.preventDefault();
    if (event.timeStamp - this.lastWheelAt < WHEEL_GAP_MS) return;
    this.lastWheelAt = event.timeStamp;
    selection.selectNext(event.deltaY > 0 ? 1 : -1);
  }

  /** Call this on every frame: a gamepad has to be polled, and the aim point moves whenever the camera does. */
  update(): void {
    this.pad = readGamepad(this.pad);
    const { pressed, aim } = this.pad ?? {};
    const dialog = topDialog();
    this.stickAim = aim ?? this.stickAim;
    // A player who is still dashing must not answer a dialog that has interrupted them.
    if (dialog && (pressed?.has("menu") || (pressed?.has("dash") && !dialog.matches(".unasked"))))
      pressDefaultButton(dialog);
    else if (pressed?.has("menu")) this.openMenu();
    if (pressed?.has("pilot") && !dialog) handover.toggle();
    if (pressed?.has("next") || pressed?.has("previous")) selection.selectNext(pressed.has("next") ? 1 : -1);
    this.send();
  }

  private aim(): Point {
    const { frame, arena } = session;
    const me = frame?.seats[arena?.you ?? -1];
    if (!this.stickAim || !me) return this.camera.toWorld(this.pointer);
    const scale = STICK_AIM_DISTANCE / Math.hypot(this.stickAim.x, this.stickAim.y);
    return { x: me.x + this.stickAim.x * scale, y: me.y + this.stickAim.y * scale };
  }

  private send(): void {
    const { pad, buttons } = this;
    const axis = (less: Action, more: Action): number => Number(this.isHeld(more)) - Number(this.isHeld(less));
    const aim = this.aim();
    const own: PlayerInput = {
      moveX: pad?.move?.x ?? axis("left", "right"),
      moveY: pad?.move?.y ?? axis("up", "down"),
      aimX: Math.round(aim.x),
      aimY: Math.round(aim.y),
      fire: buttons.has(MOUSE.left) || pad?.held.has("fire") === true,
      dash: this.isHeld("dash"),
      gun: buttons.has(MOUSE.right) || this.isHeld("gun"),
      trigger: this.isHeld("trigger"),
      flare: this.isHeld("flare"),
      pilot: false,
      mod: selection.id ?? "",
    };
    const isActing = own.moveX !== 0 || own.moveY !== 0 || packButtons(own) !== 0;
    // A key that is still down as the person hands over must not take the controls back. Nor must a click that misses
    // what it meant to pick, while the match is stopped or shows its past.
    const isLive = handover.isSeated && !playback.isPaused && !rewind.timeline?.isRewound;
    const takesBack = isActing && !this.wasActing && isLive;
    this.wasActing = isActing;
    if (takesBack) handover.takeBack();
    const input = { ...own, pilot: handover.isOn };
    layout.isScoresKeyHeld = this.isHeld("scores");
    const key = JSON.stringify(input);
    if (key !== this.sent) void session.runner.setInput(input);
    this.sent = key;
  }
}
