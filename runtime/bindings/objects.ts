/**
 * The table of objects that the host makes for mods. Each field is listed once, with the code that writes it, so
 * templates and field order follow from here. A field that the SDK declares and this table lacks is a compile error.
 */

import type * as sdk from "../../sdk/index.ts";
import { length, MutablePoint } from "../common/math.ts";
import { recordFrom } from "../common/records.ts";
import { type FieldWriter, type Handle, joinFields, type ObjectAddress, type Template } from "../quickjs/index.ts";
import type { Predictor } from "../world/prediction.ts";
import type { RayHit } from "../world/raycast.ts";
import { angleOffNose } from "../world/scan.ts";
import type { Subject } from "../world/subject.ts";
import type { Body, Fragment, Limits, Outcome, Point, Rect, Rocket } from "../world/types.ts";
import { isRocket, type PerceivedBody } from "../world/view.ts";
import type { Host } from "./host.ts";

type Fields<Made, Source> = Record<keyof Made, FieldWriter<Source, Host>>;
type Factory<Source> = (source: Source, host: Host) => ObjectAddress;

/** `poolSize` is about as many objects of the type as one hook has alive at once. */
export const OBJECT_TYPES: { readonly fields: readonly string[]; readonly poolSize: number }[] = [];

interface ObjectType<Source> {
  readonly id: number;
  readonly writers: FieldWriter<Source, Host>;
}

function declareType<Made, Source>(fields: Fields<Made, Source>, poolSize = 1): ObjectType<Source> {
  const id = OBJECT_TYPES.push({ fields: Object.keys(fields), poolSize }) - 1;
  return { id, writers: joinFields<Source, Host>(Object.values(fields)) };
}

function newObject<Source>({ id, writers }: ObjectType<Source>, source: Source, host: Host): ObjectAddress {
  return host.writer.newObject(host.boot.objectTemplates[id] as Template, writers, source, host);
}

/**
 * V8 inlines a type's writers only in a function that serves that type alone, which this one's result does not. So the
 * types that nearly every hook needs call `newObject` from functions of their own.
 */
function objectType<Made, Source>(fields: Fields<Made, Source>, poolSize = 1): Factory<Source> {
  const type = declareType(fields, poolSize);
  return (source, host) => newObject(type, source, host);
}

/** Writing a contact's numbers and vectors. */
const CONTACT_OPS = 6;
const scratch = new MutablePoint();

export function velocityOf({ vx, vy }: Body): Point {
  scratch.x = vx;
  scratch.y = vy;
  return scratch;
}

/** Only a scan makes sightings, and a scan finds nothing outside a hook, so the host has a subject. */
function distanceTo(body: Body, { subject }: Host): number {
  return length(body.x - (subject as Subject).x, body.y - (subject as Subject).y);
}

function directionTo(body: Body, host: Host): Point {
  const distance = distanceTo(body, host) || 1;
  scratch.x = (body.x - (host.subject as Subject).x) / distance;
  scratch.y = (body.y - (host.subject as Subject).y) / distance;
  return scratch;
}

function facingOf({ facingX = 1, facingY = 0 }: Body): Point {
  scratch.x = facingX;
  scratch.y = facingY;
  return scratch;
}

/** Each pooled contact holds on to its noise, so this pool has to be bigger than all of theirs together. */
const newNoise = objectType<sdk.Noise, PerceivedBody>(
  {
    position: (out, body) => out.float(body.positionNoise ?? 0),
    velocity: (out, body) => out.float(body.velocityNoise ?? 0),
  },
  64,
);

const BODY: Fields<Omit<sdk.RocketContact, "owner">, PerceivedBody> = {
  id: (out, body) => out.number(body.id),
  kind: (out, body, { boot }) => out.handle(isRocket(body) ? boot.strings.rocket : boot.strings.player),
  team: (out, body, host) => out.handle(host.cachedString(body.team)),
  position: (out, body) => out.vec(body),
  velocity: (out, body) => out.vec(velocityOf(body)),
  radius: (out, body) => out.number(body.radius),
  health: (out, body) => out.number(body.health),
  noise: (out, body, host) =>
    body.sourceId === undefined ? out.handle(host.boot.noNoise) : out.object(newNoise(body, host)),
  seenAt: (out, body, { view }) => out.number(body.seenAt ?? view?.world.time ?? 0),
};
const PLAYER: Fields<Omit<sdk.PlayerContact, "owner">, Body> = {
  ...BODY,
  facing: (out, body) => out.vec(facingOf(body)),
  isGunReady: (out, body) => out.boolean(body.isGunReady === true),
  isDashReady: (out, body) => out.boolean(body.isDashReady === true),
};
const ROCKET: Fields<sdk.RocketContact, Body> = { ...BODY, owner: (out, body) => out.number(body.owner ?? 0) };
const SIGHTING: Fields<Omit<sdk.Sighting, keyof sdk.Contact>, Body> = {
  distance: (out, body, host) => out.float(distanceTo(body, host)),
  direction: (out, body, host) => out.vec(directionTo(body, host)),
  angle: (out, body, host) => out.float(angleOffNose(host.subject as Subject, body)),
};

const newPlayer = objectType<unknown, Body>(PLAYER, 8);
const newRocket = objectType<unknown, Body>(ROCKET, 8);
const SIGHTED_PLAYER = declareType<unknown, Body>({ ...PLAYER, ...SIGHTING }, 8);
const newSightedPlayer: Factory<Body> = (body, host) => newObject(SIGHTED_PLAYER, body, host);
const newSightedRocket = objectType<unknown, Body>({ ...ROCKET, ...SIGHTING }, 8);

export function newContact(body: Body, host: Host): ObjectAddress {
  host.meter.spend(CONTACT_OPS);
  return isRocket(body) ? newRocket(body, host) : newPlayer(body, host);
}

export function newSighting(body: Body, host: Host): ObjectAddress {
  host.meter.spend(CONTACT_OPS);
  return isRocket(body) ? newSightedRocket(body, host) : newSightedPlayer(body, host);
}

/** For objects whose fields are all numbers, and are copied by name. With no source, every field is 0. */
function numberFields<Key extends string>(
  ...keys: Key[]
): Fields<Record<Key, 0>, Partial<Record<Key, number>> | undefined> {
  return recordFrom(keys, (key) => (out, source) => out.number(source?.[key] ?? 0));
}

export const newRect = objectType<sdk.Rect, Rect>(numberFields("x", "y", "width", "height"));
export const newSalvo = objectType<sdk.Salvo, Rocket["salvo"] | undefined>(numberFields("id", "index", "size"));
export const newFragment = objectType<sdk.Fragment, Fragment>(numberFields("index", "size", "generation"), 2);
export const newLimits = objectType<sdk.Limits, Limits | undefined>(
  numberFields("maxAccel", "minSpeed", "maxSpeed", "lag"),
);

export const newRayHit = objectType<sdk.RayHit, RayHit>(
  {
    point: (out, hit) => out.vec(hit.point),
    normal: (out, hit) => out.vec(hit.normal),
    distance: (out, hit) => out.float(hit.distance),
    contact: (out, hit, host) => out.object(hit.body && newContact(hit.body, host)),
  },
  4,
);

const newPathPoint: Factory<Point> = (point, { writer }) => writer.newVec(point);

export const newPrediction = objectType<sdk.Prediction, Predictor>(
  {
    hitsWall: (out, { hitsWall }) => out.boolean(hitsWall),
    time: (out, { time }) => out.float(time),
    position: (out, { rocket }) => out.vec(rocket),
    velocity: (out, { rocket }) => out.vec(velocityOf(rocket)),
    miss: (out, { missSquared }) => out.float(Math.sqrt(missSquared)),
    missTime: (out, { missTime }) => out.float(missTime),
    path: (out, { path }, host) => out.object(path && out.newArray(path, path.length, newPathPoint, host)),
  },
  64,
);

const newOutcome = objectType<sdk.Outcome, Outcome>({
  reason: (out, { reason }, host) => out.handle(host.cachedString(reason)),
  victim: (out, { victim }, host) => out.object(victim ? newContact(victim, host) : null),
});

export interface HookArguments {
  /** The object's address, and not a handle, because the field is borrowed. */
  state: number;
  shared: Handle;
  params: Handle;
  elapsed: number;
  outcome: Outcome | undefined;
}

/** The object that a hook is passed. */
export interface ContextType {
  /** Its position in OBJECT_TYPES. */
  readonly id: number;
  readonly create: Factory<HookArguments>;
}

/** What every hook is given beside the live view of its subject. */
const CONTEXT: Fields<Omit<sdk.HookContext, "rocket">, HookArguments> = {
  world: (out, _, { boot }) => out.handle(boot.views.world),
  state: (out, { state }) => out.borrowed(state),
  shared: (out, { shared }) => out.handle(shared),
  params: (out, { params }) => out.handle(params),
  draw: (out, _, { boot }) => out.handle(boot.views.draw),
  elapsed: (out, { elapsed }) => out.float(elapsed),
};

const FOR_ROCKET: Fields<sdk.HookContext, HookArguments> = {
  rocket: (out, _, { boot }) => out.handle(boot.views.rocket),
  ...CONTEXT,
};
const ROCKET_HOOK = declareType(FOR_ROCKET);
const END_HOOK = declareType<sdk.EndContext, HookArguments>({
  ...FOR_ROCKET,
  outcome: (out, { outcome }, host) => out.object(outcome && newOutcome(outcome, host)),
});

export const ROCKET_CONTEXT: ContextType = {
  id: ROCKET_HOOK.id,
  create: (given, host) => newObject(ROCKET_HOOK, given, host),
};
export const END_CONTEXT: ContextType = { id: END_HOOK.id, create: (given, host) => newObject(END_HOOK, given, host) };

const PILOT_HOOK = declareType<sdk.PilotContext, HookArguments>({
  player: (out, _, { boot }) => out.handle(boot.views.pilot),
  ...CONTEXT,
});
export const PILOT_CONTEXT: ContextType = {
  id: PILOT_HOOK.id,
  create: (given, host) => newObject(PILOT_HOOK, given, host),
};
