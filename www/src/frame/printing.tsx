// The panes scroll, and paper does not. So what is printed is a sheet of its own: the source, and a copy of the view.
import type { SourceRange } from "bailout";
import { render } from "preact";
import { labelOf } from "../state/files.ts";
import { inScript } from "../state/linking.ts";
import { filesOfRun, shownFile, sourcePlace } from "../state/places.ts";
import { draftId, origin } from "../state/program.ts";
import { report } from "../state/run.ts";
import { selection } from "../state/selection.ts";

/** In CSS pixels, what both A4 and Letter hold within the margins of print.css. */
const PAPER = { width: 680, height: 930 };
/** A view that would have to shrink further goes on to a second page. */
const SMALLEST_ZOOM = 0.5;
const SOURCE_LINES = 30;
const LINE_CHARACTERS = 160;

export function printAsSheet() {
  const sheet = Object.assign(document.createElement("div"), { className: "printout" });
  addEventListener("beforeprint", () => {
    const [source, view] = [document.createElement("div"), copyOfView()];
    render(<PrintedSource />, source);
    sheet.replaceChildren(source, view);
    // The copy comes first, so that its ids are the ones that count.
    document.body.prepend(sheet);
    fit(sheet, view);
  });
  addEventListener("afterprint", () => sheet.remove());
}

function copyOfView(): HTMLElement {
  const copy = Object.assign(document.createElement("div"), { className: "printed-view" });
  const panel = document.querySelector(".inspector [role=tabpanel]");
  copy.append(...(panel?.cloneNode(true).childNodes ?? []));
  const menus = panel?.querySelectorAll("select");
  for (const [index, menu] of copy.querySelectorAll("select").entries())
    menu.value = menus?.[index]?.value ?? "";
  // A picture's arrows were drawn for the width that it has on the screen.
  copy.style.width = `${panel?.clientWidth || PAPER.width}px`;
  return copy;
}

function fit(sheet: HTMLElement, view: HTMLElement) {
  sheet.style.width = `${PAPER.width}px`;
  sheet.style.zoom = "";
  view.style.zoom = `${Math.min(PAPER.width / view.offsetWidth, 1)}`;
  sheet.style.zoom = `${Math.max(SMALLEST_ZOOM, Math.min(PAPER.height / sheet.offsetHeight, 1))}`;
}

function PrintedSource() {
  const ranges = rangesOfDeopt();
  const files = new Set(ranges.length > 0 ? ranges.map(({ file }) => file) : [undefined]);
  const title = draftId.value ? undefined : origin.value.lesson?.title;
  return (
    <>
      <h1>{["Bailout", title].filter(Boolean).join(": ")}</h1>
      {[...files].map((index) => (
        <Excerpt key={index} index={index} ranges={ranges} room={Math.floor(SOURCE_LINES / files.size)} />
      ))}
    </>
  );
}

/** The guard, then the calls that were inlined around it, then what invalidated the code. */
function rangesOfDeopt(): SourceRange[] {
  const { compilation, point, deopt } = selection.value;
  if (!point || sourcePlace.value?.line !== point.line) return [];
  const inFrames = compilation?.inlined.filter(({ functionId }) =>
    point.frames.some((frame) => frame.functionId === functionId),
  );
  return [point, ...(inFrames ?? []).map(({ call }) => call), deopt?.invalidation?.range].filter(inScript);
}

function Excerpt(props: { index: number | null | undefined; ranges: SourceRange[]; room: number }) {
  const file = filesOfRun.value[props.index ?? -1] ?? shownFile.value;
  const lines = file.text.trimEnd().split(/\r\n?|\n/);
  const ranges = props.ranges.filter((range) => range.file === props.index);
  const centres = ranges.length > 0 ? ranges.map(({ line }) => line) : [sourcePlace.value?.line ?? 1];
  const shown = nearest(centres, lines.length, props.room);
  return (
    <>
      <h2>{report.value?.files ? labelOf(file) : "Source"}</h2>
      <ol class="printed-source">
        {shown.map((number, index) => (
          <li
            key={number}
            value={number}
            class={number > (shown[index - 1] ?? 0) + 1 ? "after-gap" : undefined}
          >
            <Line text={lines[number - 1] ?? ""} marked={ranges.find(({ line }) => line === number)} />
          </li>
        ))}
      </ol>
    </>
  );
}

function Line({ text, marked }: { text: string; marked?: SourceRange }) {
  const from = (marked?.column ?? 1) - 1;
  const to = !marked ? 0 : marked.endLine === marked.line ? marked.endColumn - 1 : text.length;
  const start = from < LINE_CHARACTERS / 2 ? 0 : from - LINE_CHARACTERS / 2;
  const end = start + LINE_CHARACTERS;
  return (
    <>
      {start > 0 && "…"}
      {text.slice(start, from)}
      {marked && <mark>{text.slice(from, Math.min(to, end))}</mark>}
      {text.slice(to, end)}
      {text.length > end && "…"}
    </>
  );
}

/** The numbers of the lines that are nearest to any of the centres, in order. */
function nearest(centres: number[], lineCount: number, room: number): number[] {
  const found = new Set<number>();
  for (let distance = 0; distance < room && found.size < room; distance++) {
    for (const line of centres.flatMap((centre) => [centre - distance, centre + distance]))
      if (line >= 1 && line <= lineCount) found.add(line);
  }
  return [...found].sort((a, b) => a - b);
}
