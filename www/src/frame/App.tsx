import { useEffect } from "preact/hooks";
import { Editor } from "../editor/Editor.tsx";
import { allSaved } from "../state/drafts.ts";
import { embedded, warning } from "../state/program.ts";
import { run } from "../state/run.ts";
import { classes } from "../text.ts";
import { Banner } from "./Banner.tsx";
import { DropZones } from "./DropZones.tsx";
import { FileTabs } from "./FileTabs.tsx";
import { Header } from "./Header.tsx";
import { Inspector } from "./Inspector.tsx";
import { Output } from "./Output.tsx";
import { Timeline } from "./Timeline.tsx";

export function App() {
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      run();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  return (
    <div class={classes("app", embedded && "embedded")}>
      <Header />
      <main>
        <section class="card source" aria-label="Source">
          <Warning />
          {!allSaved.value && <UnsavedWarning />}
          <Banner />
          <FileTabs />
          <Editor />
        </section>
        <Inspector />
        {!embedded && <Timeline />}
        <Output />
      </main>
      <DropZones />
    </div>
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
