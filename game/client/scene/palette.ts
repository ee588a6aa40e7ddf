import type { Arena } from "../../session/frame.ts";
import { TEAMS } from "../../sim/game-modes.ts";

export const PALETTE = {
  outside: 0x070a10,
  floor: 0x0e1420,
  grid: 0x172033,
  wall: 0x27334d,
  wallEdge: 0x5a6f9c,
  pit: 0x03050a,
  pitEdge: 0x7a5a3c,
  ink: 0x0a0e16,
  white: 0xffffff,
  flame: 0xffe9b0,
  health: 0x6fe3a5,
  danger: 0xff5f56,
  belief: 0xff9ff3,
  before: 0x93a1bd,
  after: 0xffffff,
} as const;

/** Based on the Okabe-Ito palette, whose colours people with any common colour blindness can tell apart. */
const TEAM_COLORS = [0x56b4e9, 0xe8731a, 0xf0e442, 0xcc79a7, 0x00b386, 0xe6e6e6, 0x3d7fd6, 0xe69f00];

/** Returns each seat's colour. Teams Blue and Orange have fixed colours; otherwise the player's team gets the first. */
export function seatColors({ seats, you }: Arena): number[] {
  const present = [...new Set([seats[you ?? 0], ...seats].map((seat) => seat?.team))];
  const named: readonly (string | undefined)[] = TEAMS;
  const teams = present.every((team) => named.includes(team)) ? named : present;
  return seats.map(({ team }) => TEAM_COLORS[teams.indexOf(team) % TEAM_COLORS.length] ?? PALETTE.white);
}

export function cssColor(color: number): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}
