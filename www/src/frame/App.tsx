import { useEffect, useState } from "preact/hooks";
import { Editor } from "../editor/Editor.tsx";
import { allSaved } from "../state/drafts.ts";
import { openFile } from "../state/navigation.ts";
import { embedded, warning } from "../state/program.ts";
import { run } from "../state/run.ts";
import { classes } from "../text.ts";
import { Banner } from "./Banner.tsx";
import { Header } from "./Header.tsx";
import { Inspector } from "./Inspector.tsx";
import { Output } from "./Output.tsx";
import { Timeline } from "./Timeline.tsx";

export function App() {
  const dragging = useFileDrop();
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
    <div class={classes("app", embedded && "embedded", dragging && "dragging")}>
      <Header />
      <main>
        <section class="card source" aria-label="Source">
          <Warning />
          {!allSaved.value && <UnsavedWarning />}
          <Banner />
          <Editor />
        </section>
        <Inspector />
        {!embedded && <Timeline />}
        <Output />
      </main>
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

/** Opens a file that is dropped anywhere on the page. Returns whether one hovers over it. */
function useFileDrop(): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      const file = event.dataTransfer.files[0];
      if (event.type === "drop" && file) openFile(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, listener, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return dragging;
}
