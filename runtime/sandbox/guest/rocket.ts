/** `rocket`: a view of the slots that the host fills before each call. */
import type { Contact, Limits, Rocket, Salvo, ScanOptions, Sighting, Vec, VecLike } from "../../../sdk/index.ts";
import { CommandCode, ListCode, Slot } from "../protocol.ts";
import { blockedByCode, checkNumber, checkPoint, refuse } from "./arguments.ts";
import { collect, host, slots } from "./host.ts";

const { vec, scan } = host;
const { freeze } = Object;
const { PI } = Math;

const NO_OPTIONS: ScanOptions = {};
const SCAN_OPTIONS = ["range", "halfAngle", "blockedBy", "kind", "limit"];
/** Listing an object's keys costs as much as a scan, so only a mod's first few are checked for misspellings. */
let scansToCheck = 16;
let limits: Limits | undefined;

function warnOfUnknownOptions(options: ScanOptions): void {
  scansToCheck--;
  for (const key of Object.keys(options)) {
    if (SCAN_OPTIONS.includes(key)) continue;
    console.warn(`rocket.scan ignores "${key}". Its options are ${SCAN_OPTIONS.join(", ")}.`);
    scansToCheck = 0;
  }
}

function refuseScan(range: unknown, halfAngle: unknown, limit: unknown): never {
  if (typeof range !== "number" || !(range >= 0)) refuse("rocket.scan", "a range of 0 or more", range);
  if (typeof limit !== "number" || !(limit >= 0)) refuse("rocket.scan", "a limit of 0 or more", limit);
  return refuse("rocket.scan", "a halfAngle in radians, from 0 to π (toRadians converts degrees)", halfAngle);
}

/** `n - n` is 0 only for a finite number. It is spelt out here because a call to check it costs as much again. */
function command(method: string, code: CommandCode, vector: VecLike): void {
  const x = vector?.x;
  const y = vector?.y;
  if (typeof x !== "number" || typeof y !== "number" || x - x !== y - y) checkPoint(method, vector);
  if (x === 0 && y === 0 && code === CommandCode.SteerAlong) refuse(method, "a direction that is not zero", vector);
  slots[Slot.Command] = code;
  slots[Slot.CommandX] = x;
  slots[Slot.CommandY] = y;
}

export const rocket: Rocket = freeze({
  get id(): number {
    return slots[Slot.Id];
  },
  get owner(): number {
    return slots[Slot.Owner];
  },
  get team(): string {
    return host.team();
  },
  get age(): number {
    return slots[Slot.Age];
  },
  get position(): Vec {
    return vec(slots[Slot.X], slots[Slot.Y]);
  },
  get velocity(): Vec {
    return vec(slots[Slot.VelocityX], slots[Slot.VelocityY]);
  },
  get speed(): number {
    return slots[Slot.Speed];
  },
  get forward(): Vec {
    return vec(slots[Slot.ForwardX], slots[Slot.ForwardY]);
  },
  get acceleration(): Vec {
    return vec(slots[Slot.AccelerationX], slots[Slot.AccelerationY]);
  },
  get aim(): Vec {
    return vec(slots[Slot.AimX], slots[Slot.AimY]);
  },
  get salvo(): Salvo {
    return { id: slots[Slot.SalvoId], index: slots[Slot.SalvoIndex], size: slots[Slot.SalvoSize] };
  },
  get limits(): Limits {
    const maxAccel = slots[Slot.MaxAccel];
    const minSpeed = slots[Slot.MinSpeed];
    const maxSpeed = slots[Slot.MaxSpeed];
    if (limits?.maxAccel !== maxAccel || limits.minSpeed !== minSpeed || limits.maxSpeed !== maxSpeed) {
      limits = freeze({ maxAccel, minSpeed, maxSpeed });
    }
    return limits;
  },

  steerAlong(direction: VecLike): void {
    command("rocket.steerAlong", CommandCode.SteerAlong, direction);
  },
  steerTo(point: VecLike): void {
    command("rocket.steerTo", CommandCode.SteerTo, point);
  },
  accelerate(vector: VecLike): void {
    command("rocket.accelerate", CommandCode.Accelerate, vector);
  },
  turn(lateralAccel: number): void {
    checkNumber("rocket.turn", lateralAccel);
    slots[Slot.Command] = CommandCode.Turn;
    slots[Slot.CommandX] = lateralAccel;
    slots[Slot.CommandY] = 0;
  },
  coast(): void {
    slots[Slot.Command] = CommandCode.Coast;
  },
  detonate(): void {
    slots[Slot.Detonate] = 1;
  },
  lock(contact: Pick<Contact, "id"> | null | undefined): void {
    const id = contact === undefined || contact === null ? 0 : contact.id;
    if (typeof id !== "number") refuse("rocket.lock", "a contact, null or undefined", contact);
    slots[Slot.Lock] = id;
  },

  scan: ((options: ScanOptions = NO_OPTIONS): Sighting[] => {
    if (typeof options !== "object" || options === null) refuse("rocket.scan", "an object of options", options);
    if (scansToCheck > 0) warnOfUnknownOptions(options);
    const { range = 1 / 0, halfAngle = PI, limit = 1 / 0, kind = "player" } = options;
    const areNumbers = typeof range === "number" && typeof halfAngle === "number" && typeof limit === "number";
    if (!(areNumbers && range >= 0 && limit >= 0 && halfAngle >= 0 && halfAngle <= PI))
      refuseScan(range, halfAngle, limit);
    if (kind !== "player" && kind !== "rocket") refuse("rocket.scan", 'a kind of "player" or "rocket"', kind);
    const list = kind === "player" ? ListCode.Players : ListCode.Rockets;
    return collect(scan(list, range, halfAngle, blockedByCode("rocket.scan", options.blockedBy), limit));
  }) as Rocket["scan"],
});
