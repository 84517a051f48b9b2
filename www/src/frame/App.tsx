import { useEffect } from "preact/hooks";
import { Contents } from "../course/Contents.tsx";
import { Editor } from "../editor/Editor.tsx";
import { MarksSwitch } from "../editor/MarksSwitch.tsx";
import { Help } from "../help/Help.tsx";
import { arrangement, maximized, presenting } from "../state/layout.ts";
import { embedded } from "../state/program.ts";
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
import { Warnings } from "./Warnings.tsx";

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
      <Warnings />
      <main>
        <Tiles tile={embedded ? EMBEDDED : FULL_PAGE} contents={CONTENTS} />
      </main>
      <DropZones />
      <Help />
      <Contents />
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
      <MarksSwitch />
    </section>
  );
}
