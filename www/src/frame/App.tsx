import { useEffect } from "preact/hooks";
import { Editor } from "../editor/Editor.tsx";
import { allSaved } from "../state/drafts.ts";
import { arrangement, maximized, presenting } from "../state/layout.ts";
import { embedded, warning } from "../state/program.ts";
import { run } from "../state/run.ts";
import { classes } from "../text.ts";
import { Banner } from "./Banner.tsx";
import { DropZones } from "./DropZones.tsx";
import { FileTabs } from "./FileTabs.tsx";
import { Header } from "./Header.tsx";
import { Inspector } from "./Inspector.tsx";
import { Output } from "./Output.tsx";
import { type Tile, Tiles } from "./Panes.tsx";
import { Timeline } from "./Timeline.tsx";

const FULL_PAGE: Tile = {
  divider: "rows",
  sideBySide: false,
  halves: [
    { divider: "columns", sideBySide: true, halves: ["source", "inspector"] },
    { divider: "footer", sideBySide: true, halves: ["timeline", "output"] },
  ],
};
const EMBEDDED: Tile = {
  divider: "columns",
  sideBySide: true,
  halves: [{ divider: "rows", sideBySide: false, halves: ["source", "output"] }, "inspector"],
};
const CONTENTS = { source: <Source />, inspector: <Inspector />, timeline: <Timeline />, output: <Output /> };

export function App() {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  const modes = [embedded && "embedded", presenting.value && "presenting", maximized.value && "maximized"];
  return (
    <div class={classes("app", arrangement.value, ...modes)}>
      <Header />
      <Warning />
      {!allSaved.value && <UnsavedWarning />}
      <main>
        <Tiles tile={embedded ? EMBEDDED : FULL_PAGE} contents={CONTENTS} />
      </main>
      <DropZones />
    </div>
  );
}

function onKeyDown(event: KeyboardEvent) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    run();
  }
  const isTaken = () =>
    event.defaultPrevented || document.querySelector(":popover-open, dialog[open], .editor:focus-within");
  if (event.key === "Escape" && !isTaken()) maximized.value = undefined;
}

function Source() {
  return (
    <section class="card source" aria-label="Source">
      <Banner />
      <FileTabs />
      <Editor />
    </section>
  );
}

function Warning() {
  if (!warning.value) return null;
  const dismiss = () => {
    warning.value = "";
  };
  return (
    <div class="warning" role="alert">
      <p>{warning.value}</p>
      <button type="button" onClick={dismiss}>
        Dismiss
      </button>
    </div>
  );
}

function UnsavedWarning() {
  useEffect(() => {
    const askFirst = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, []);
  return (
    <p class="warning" role="alert">
      This browser's storage is full or off, so your latest changes last only as long as this tab. Delete a
      draft to make room, or keep a link from Share. Your earlier drafts are untouched.
    </p>
  );
}
