/** Turns keys and the mouse into input for the sim and actions on the desk. Keys go by place, so WASD holds on any layout. */
import type { Input } from "../sim/setup.ts";
import type { Desk } from "./desk.ts";
import { ROCKET } from "./messages.ts";
import type { Camera } from "./scene/camera.ts";

const PICK_RADIUS_PX = 28;
/** A trackpad sends dozens of wheel events for one flick. */
const WHEEL_GAP_MS = 120;

const MOVES: Record<string, readonly [x: number, y: number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

const ACTIONS: Record<string, (desk: Desk) => void> = {
  KeyP: (desk) => desk.setPaused(!desk.isPaused),
  Period: (desk) => desk.step(),
  Comma: (desk) => desk.stepBack(),
  BracketLeft: (desk) => desk.shiftSpeed(-1),
  BracketRight: (desk) => desk.shiftSpeed(1),
  KeyG: (desk) => desk.toggle("drawing"),
  KeyF: (desk) => desk.toggle("followShots"),
  KeyH: (desk) => desk.toggle("ceasefire"),
  KeyB: (desk) => desk.setWorkbenchOpen(!desk.isWorkbenchOpen),
  Escape: (desk) => {
    desk.showGhosts(undefined);
    desk.follow(0);
  },
};

function isForThePage({ target }: KeyboardEvent): boolean {
  if (document.querySelector("dialog[open]")) return true;
  return target instanceof HTMLInputElement && target.type !== "checkbox" && target.type !== "range";
}

export class Controls {
  private readonly desk: Desk;
  private readonly camera: Camera;
  private readonly held = new Set<string>();
  private readonly pointer = { x: window.innerWidth / 2, y: window.innerHeight / 2 };
  private isFiring = false;
  private wheeledAt = 0;
  private sent = "";

  constructor(desk: Desk, camera: Camera, surface: HTMLElement) {
    this.desk = desk;
    this.camera = camera;
    const listen = <Type extends keyof HTMLElementEventMap>(
      target: EventTarget,
      type: Type,
      handle: (event: HTMLElementEventMap[Type]) => void,
    ): void => {
      const listener = (event: Event): void => {
        handle(event as HTMLElementEventMap[Type]);
        this.update();
      };
      target.addEventListener(type, listener, { passive: false });
    };
    listen(window, "keydown", (event) => this.press(event));
    listen(window, "keyup", ({ code }) => this.held.delete(code));
    listen(window, "blur", () => {
      this.held.clear();
      this.isFiring = false;
    });
    listen(window, "mousemove", ({ clientX, clientY }) => Object.assign(this.pointer, { x: clientX, y: clientY }));
    listen(window, "mouseup", ({ button }) => {
      this.isFiring &&= button !== 0;
    });
    listen(surface, "mousedown", (event) => this.click(event));
    listen(surface, "contextmenu", (event) => event.preventDefault());
    listen(surface, "wheel", (event) => this.wheel(event));
    // A new match has heard nothing yet.
    desk.sim.on("arena", () => {
      this.sent = "";
    });
    desk.onChange(() => this.update());
  }

  private press(event: KeyboardEvent): void {
    if (isForThePage(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const { code } = event;
    const numbered = this.desk.page[Number(/^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1]) - 1];
    if (MOVES[code]) this.held.add(code);
    else if (numbered) this.desk.select(numbered.id);
    else if (ACTIONS[code] && (!event.repeat || code === "Period" || code === "Comma")) ACTIONS[code](this.desk);
    else return;
    event.preventDefault();
  }

  /** At full speed a left click always fires, so that an incoming rocket cannot take the click. */
  private click({ button, clientX, clientY }: MouseEvent): void {
    Object.assign(this.pointer, { x: clientX, y: clientY });
    const canPick = button === 2 || this.desk.isPaused || this.desk.speed < 1;
    const picked = canPick ? this.rocketAtPointer() : 0;
    if (picked) this.desk.setWorkbenchOpen(true);
    if (picked || button === 2) this.desk.follow(picked);
    else if (button === 0) this.isFiring = true;
  }

  private rocketAtPointer(): number {
    const rows = this.desk.sim.frame?.rockets ?? [];
    const { x, y } = this.camera.toWorld(this.pointer);
    let nearest = PICK_RADIUS_PX / this.camera.zoom;
    let id = 0;
    for (let row = 0; row < rows.length; row += ROCKET.length) {
      const distance = Math.hypot((rows[row + ROCKET.x] ?? 0) - x, (rows[row + ROCKET.y] ?? 0) - y);
      if (distance < nearest) [nearest, id] = [distance, rows[row + ROCKET.id] ?? 0];
    }
    return id;
  }

  private wheel(event: WheelEvent): void {
    if (event.ctrlKey || event.deltaY === 0) return;
    event.preventDefault();
    if (event.timeStamp - this.wheeledAt < WHEEL_GAP_MS) return;
    this.wheeledAt = event.timeStamp;
    this.desk.selectNext(event.deltaY > 0 ? 1 : -1);
  }

  /** Sends the input if it has changed. The camera moves the crosshair too, so this is also called each frame. */
  update(): void {
    const axis = (index: 0 | 1): number =>
      Math.sign([...this.held].reduce((sum, code) => sum + (MOVES[code]?.[index] ?? 0), 0));
    const aim = this.camera.toWorld(this.pointer);
    const mod = this.desk.selected?.id ?? "";
    const input: Input = {
      moveX: axis(0),
      moveY: axis(1),
      aimX: Math.round(aim.x),
      aimY: Math.round(aim.y),
      fire: this.isFiring,
      mod,
    };
    const key = JSON.stringify(input);
    if (key !== this.sent) this.desk.sim.send({ type: "input", input });
    this.sent = key;
  }
}
