import { computed, effect, untracked } from "@preact/signals";
import type { BirpcReturn } from "birpc";
import type { ReflyResult } from "../../lab/refly/refly.ts";
import { type Frame, isPilotId, ROCKET } from "../../session/frame.ts";
import type { ReflyRequest } from "../../session/session.ts";
import { pilotIdOf } from "../../sim/controllers/pilots.ts";
import type { ReflyWorker } from "../worker/refly-worker.ts";
import { connect } from "../worker/rpc.ts";
import { makeReactive } from "./reactive.ts";
import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** What the author is studying: the rocket or pilot that the camera and inspector follow, and the re-flown paths. */
class FollowingStore {
  /** A subject's id, or 0. It stays set after the subject has ended, so that the graphs can still be read. */
  id = 0;
  ghosts: ReflyResult | undefined;
  /** In a range that tests a pilot, the switch for following one's shots follows that pilot. Otherwise this is 0. */
  private readonly tested = computed(() => (settings.current.followShots && session.range?.pilot) || 0);
  private newestShot = 0;
  private reflyWorker: BirpcReturn<ReflyWorker> | undefined;
  private isReflying = false;
  private nextRefly: ReflyRequest | undefined;

  constructor() {
    makeReactive(this, "id", "ghosts");
    session.on("frame", ({ frame }) => {
      this.followThroughSplit(frame);
      this.detectNewShot(frame);
    });
    session.on("refly", ({ request }) => this.refly(request));
    session.on("arena", () => {
      this.newestShot = 0;
    });
    // Ids after the branch are given out again.
    session.on("branched", () => {
      const { rockets = [] } = session.frame ?? {};
      this.newestShot = rockets.at(ROCKET.id - ROCKET.length) ?? 0;
      this.ghosts = undefined;
    });
    const followTested = (): unknown => this.tested.value !== 0 && untracked(() => this.follow(this.tested.value));
    effect(() => void followTested());
    session.on("arena", followTested);
  }

  follow(id: number): void {
    this.id = id;
    void session.runner.follow(id);
  }

  clear(): void {
    this.ghosts = undefined;
    this.follow(0);
  }

  /** Call when another session has opened. A pilot is followed on if its seat has one there too, as in a rematch. */
  restart(): void {
    this.ghosts = undefined;
    this.follow(this.tested.value || (session.frame?.pilots.find(({ id }) => id === this.id)?.id ?? 0));
  }

  private followThroughSplit({ blasts }: Frame): void {
    const fragments = blasts.find(({ rocket }) => rocket === this.id)?.fragments ?? [];
    const middle = fragments[fragments.length >> 1];
    if (middle) this.follow(middle);
  }

  /** Detects a new shot by the player or the range. Rockets are in id order, so the search runs backwards. */
  private detectNewShot({ rockets, blasts }: Frame): void {
    const { arena } = session;
    const fragments = blasts.flatMap((blast) => blast.fragments ?? []);
    let newest = 0;
    for (let row = rockets.length - ROCKET.length; row >= 0 && newest === 0; row -= ROCKET.length) {
      const id = rockets[row + ROCKET.id] ?? 0;
      if (id <= this.newestShot) break;
      if (fragments.includes(id)) continue;
      if (arena?.mode.type === "range" || rockets[row + ROCKET.seat] === arena?.you) newest = id;
    }
    this.newestShot = Math.max(this.newestShot, newest, fragments.at(-1) ?? 0);
    if (newest === 0) return;
    // Start the worker early, so that the first save after a shot does not wait for the worker to boot.
    if (session.can.refly) this.startReflyWorker();
    this.ghosts = undefined;
    if (settings.current.followShots && !isPilotId(this.id) && !session.range?.pilot) this.follow(newest);
  }

  private startReflyWorker(): BirpcReturn<ReflyWorker> {
    this.reflyWorker ??= connect<ReflyWorker>(session.startWorker("refly"));
    return this.reflyWorker;
  }

  /** Flies one request at a time. Of the requests that arrive meanwhile, only the newest is kept. */
  private async refly(request: ReflyRequest): Promise<void> {
    this.nextRefly = this.isReflying ? request : undefined;
    if (this.isReflying) return;
    this.isReflying = true;
    // The worker reports its own errors as a crash.
    this.ghosts = await this.startReflyWorker()
      .compare(request)
      .catch(() => undefined);
    this.isReflying = false;
    if (this.nextRefly) await this.refly(this.nextRefly);
  }
}

export const following = new FollowingStore();

/** Such as "Rocket 12" or "Alpha's pilot", to go beside the id of its mod. */
export function nameOfFollowed(mod: string): string {
  const { id } = following;
  const { seats = [], you = null } = session.arena ?? {};
  if (!isPilotId(id)) return `Rocket ${id}`;
  if (you !== null && id === pilotIdOf(you)) return "Your pilot";
  const { name = mod } = seats.find((_, seat) => pilotIdOf(seat) === id) ?? {};
  // A scenario calls the player under test "you".
  if (name.toLowerCase() === "you") return "Your pilot";
  return name === mod ? "Pilot" : `${name}'s pilot`;
}

/** What there is to click and follow, in words. */
export const pickable = computed(() => (session.frame?.pilots.length ? "a rocket or a pilot's player" : "a rocket"));
