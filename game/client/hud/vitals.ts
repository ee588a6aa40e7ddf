import { SPAWN_HEALTH } from "../../sim/rules.ts";
import type { Desk } from "../desk.ts";
import { element, render } from "../dom.ts";

export function showVitals({ sim }: Desk, panel: HTMLElement): void {
  sim.on("frame", ({ frame }) => {
    const seat = frame.seats[sim.arena?.you ?? -1];
    const health = Math.ceil(seat?.health ?? 0);
    const wait = health === 0 ? Math.ceil(seat?.wait ?? 0) : 0;
    render(panel, [health, wait, seat?.frags, seat?.deaths], () => {
      if (!seat) return [];
      return [
        element("meter", { max: SPAWN_HEALTH, low: 50, optimum: SPAWN_HEALTH, value: health, ariaLabel: "Health" }),
        element("strong", {}, health > 0 ? String(health) : `Back in ${wait}`),
        element("span", { className: "quiet" }, `Frags ${seat.frags} · Deaths ${seat.deaths}`),
      ];
    });
  });
}
