import { render } from "preact";
import { compiled } from "./engine/loading.ts";
import { App } from "./frame/App.tsx";
import { printAsSheet } from "./frame/printing.tsx";
import { followOtherTabs } from "./state/drafts.ts";
import { loadGlossary } from "./state/glossary.ts";
import { followWindow } from "./state/layout.ts";
import { followAddress } from "./state/navigation.ts";
import { runOnChange } from "./state/run.ts";
import { seekAfterRuns } from "./state/seeking.ts";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/files.css";
import "./styles/course.css";
import "./styles/editor.css";
import "./styles/views.css";
import "./styles/stepper.css";
import "./styles/findings.css";
import "./styles/timeline.css";
import "./styles/search.css";
import "./styles/panes.css";
import "./styles/print.css";

followWindow();
render(<App />, document.body);
followOtherTabs();
seekAfterRuns();
followAddress().then(runOnChange);
loadGlossary();
printAsSheet();
keepForOffline();

async function keepForOffline() {
  try {
    // The service worker fetches the engine too, and must not compete with the page for it.
    await compiled;
    await navigator.serviceWorker.register("service-worker.js");
  } catch {
    // Plain HTTP and sandboxed frames have no service worker. The page works, but cannot reload offline.
  }
}
