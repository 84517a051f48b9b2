import { useEffect, useState } from "preact/hooks";
import { droppedItems, type Purpose, takeFiles } from "../state/disk.ts";
import { classes } from "../text.ts";

/** Covers the page while files are dragged over it. The half that they are dropped on says what they are for. */
export function DropZones() {
  const [aim, setAim] = useState<Purpose>();
  useEffect(() => {
    const listening = new AbortController();
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const purpose = event.clientX < innerWidth / 2 ? "open" : "add";
      setAim(event.type === "dragover" ? purpose : undefined);
      if (event.type === "drop") takeFiles(purpose, droppedItems(event.dataTransfer));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, listener, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  if (!aim) return null;
  return (
    <div class="drop-zones">
      <p class={classes(aim === "open" && "aimed")}>Drop here to open as a new program</p>
      <p class={classes(aim === "add" && "aimed")}>Drop here to add to this program</p>
    </div>
  );
}
