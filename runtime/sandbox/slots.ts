/** The numbers that cross in shared memory: a rocket on the way in, and its orders on the way out. */
import { length } from "../world/math.ts";
import { findById } from "../world/senses.ts";
import type { Command, Rocket, World } from "../world/types.ts";
import { CommandCode, LOCK_UNCHANGED, Slot, type Slots } from "./protocol.ts";

/** What all of a tick's calls see. */
export interface Scene {
  readonly world: World;
  /** Each changes when what a mod may have kept is out of date. */
  readonly moment: number;
  readonly terrain: number;
  readonly drawing: boolean;
}

export function writeCall(slots: Slots, { world, moment, terrain, drawing }: Scene, rocket: Rocket): void {
  slots[Slot.Time] = world.time;
  slots[Slot.Dt] = world.dt;
  slots[Slot.Moment] = moment;
  slots[Slot.Terrain] = terrain;
  slots[Slot.Drawing] = drawing ? 1 : 0;
  slots[Slot.MaxAccel] = world.limits.maxAccel;
  slots[Slot.MinSpeed] = world.limits.minSpeed;
  slots[Slot.MaxSpeed] = world.limits.maxSpeed;
  slots[Slot.Id] = rocket.id;
  slots[Slot.Owner] = rocket.owner;
  slots[Slot.Age] = rocket.age;
  slots[Slot.X] = rocket.x;
  slots[Slot.Y] = rocket.y;
  slots[Slot.VelocityX] = rocket.vx;
  slots[Slot.VelocityY] = rocket.vy;
  slots[Slot.Speed] = rocket.speed;
  slots[Slot.ForwardX] = rocket.forward.x;
  slots[Slot.ForwardY] = rocket.forward.y;
  slots[Slot.AccelerationX] = rocket.acceleration.x;
  slots[Slot.AccelerationY] = rocket.acceleration.y;
  slots[Slot.AimX] = rocket.aim.x;
  slots[Slot.AimY] = rocket.aim.y;
  slots[Slot.SalvoId] = rocket.salvo.id;
  slots[Slot.SalvoIndex] = rocket.salvo.index;
  slots[Slot.SalvoSize] = rocket.salvo.size;
  slots[Slot.Command] = CommandCode.Unchanged;
  slots[Slot.Lock] = LOCK_UNCHANGED;
  slots[Slot.Detonate] = 0;
}

/** Larger numbers are scaled down to this, which keeps their direction and keeps their squares finite. */
const LARGEST = 1e15;

function readCommand(slots: Slots, command: Command): boolean {
  const code: number = slots[Slot.Command];
  if (code === CommandCode.Unchanged) return true;
  if (code === CommandCode.Coast) {
    command.kind = "coast";
    return true;
  }
  const x = slots[Slot.CommandX];
  const y = slots[Slot.CommandY];
  const largest = Math.max(Math.abs(x), Math.abs(y));
  if (!Number.isFinite(largest)) return false;
  let divisor = Math.max(1, largest / LARGEST);
  let size = 1;
  if (code === CommandCode.SteerAlong && largest > 0) {
    command.kind = "steerAlong";
    divisor = largest;
    size = length(x / divisor, y / divisor);
  } else if (code === CommandCode.SteerTo) command.kind = "steerTo";
  else if (code === CommandCode.Turn) command.kind = "turn";
  else if (code === CommandCode.Accelerate) command.kind = "accelerate";
  else return false;
  command.x = x / divisor / size;
  command.y = y / divisor / size;
  return true;
}

/** The slots may hold anything. Returns false, and leaves the rocket as it was, when they hold no valid command. */
export function applyOrders(slots: Slots, world: World, rocket: Rocket): boolean {
  if (!readCommand(slots, rocket.command)) return false;
  const lock = slots[Slot.Lock];
  if (lock !== LOCK_UNCHANGED) rocket.lock = (findById(world.players, lock) ?? findById(world.rockets, lock))?.id ?? 0;
  if (slots[Slot.Detonate] === 1) rocket.detonating = true;
  return true;
}
