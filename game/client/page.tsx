/** Lays the page out: the arena under its HUD, the editor, and the workbench. */

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CodePanel } from "./editor/code-panel.tsx";
import { Hud } from "./hud/hud.tsx";
import { DamageFlash } from "./hud/player-status.tsx";
import { Controls } from "./input/controls.ts";
import type { PageMode } from "./modes/page-mode.ts";
import { startScene } from "./scene/arena-scene.ts";
import type { Camera } from "./scene/camera.ts";
import { Sound } from "./scene/sound.ts";
import { layout } from "./state/layout.ts";
import { Workbench } from "./workbench/workbench.tsx";

interface PageProps {
  readonly mode: PageMode;
  readonly camera: Camera;
}

/** Phaser draws in this, from the session's frames and not through components. It lasts as long as the page. */
function Scene({ mode, camera }: PageProps): VNode {
  const surface = useRef<HTMLDivElement>(null);
  const labels = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!surface.current || !labels.current) return;
    const controls = new Controls(camera, surface.current, mode.openMenu);
    startScene({ camera, surface: surface.current, labelCanvas: labels.current, onDrawn: () => controls.update() });
    new Sound(camera);
  }, []);
  return (
    <>
      <div id="surface" ref={surface} />
      <canvas id="labels" ref={labels} />
    </>
  );
}

const Side = ({ mode }: { mode: PageMode }): VNode | null => {
  if (layout.isDemonstration) return <article id="demonstration">{mode.demonstration}</article>;
  return layout.isWorkbenchOpen ? <Workbench parts={mode} /> : null;
};

export function Page({ mode, camera }: PageProps): VNode {
  return (
    <>
      <div id="stage">
        <main id="arena">
          <Scene mode={mode} camera={camera} />
          <DamageFlash />
          <Hud parts={mode} camera={camera} />
        </main>
        {mode.belowArena}
      </div>
      <CodePanel parts={mode} />
      <Side mode={mode} />
    </>
  );
}
