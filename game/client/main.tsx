import { render } from "preact";
import { HOSTED_META } from "../server/api.ts";
import { loadedEditor, restoreEditor } from "./editor/code-panel.tsx";
import { joinHostedMatch } from "./modes/hosted.tsx";
import { LocalMode } from "./modes/local.tsx";
import { Page } from "./page.tsx";
import { Camera } from "./scene/camera.ts";
import { following } from "./state/following.ts";
import { handover } from "./state/handover.ts";
import { tunedParams, tuneParams } from "./state/mod-settings.ts";
import { playback } from "./state/playback.ts";
import { rewind } from "./state/rewind.ts";
import { selection } from "./state/selection.ts";
import { session } from "./state/session.ts";
import { settings } from "./state/settings.ts";
import { SITE_PATH } from "./state/storage.ts";
import { Tab } from "./state/tab-state.ts";
import { acceptDrops, acceptPastedLinks } from "./ui/files.ts";

const camera = new Camera();
const tab = new Tab(SITE_PATH);
const mode = document.querySelector(`meta[name="${HOSTED_META}"]`) ? joinHostedMatch() : new LocalMode(tab);
acceptDrops(mode.openFile);
acceptPastedLinks(mode.openLink);
restoreEditor(tab);
render(<Page mode={mode} camera={camera} />, document.getElementById("page") as HTMLElement);
playback.sendSpeed();
mode.begin();

// A debugging handle for the browser's console and for tests. It is not a public API, and may change freely.
const rocketthinkDebug = {
  session,
  settings,
  selection,
  playback,
  following,
  handover,
  rewind,
  camera,
  editor: loadedEditor,
  measurer: () => (mode instanceof LocalMode ? mode.measuring.value?.measurer : undefined),
  tunedParams,
  tuneParams,
};
Object.assign(globalThis, { rocketthinkDebug });
