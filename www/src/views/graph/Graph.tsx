import type { IrBlock } from "bailout";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Pager } from "../../parts/Pager.tsx";
import { explains } from "../../state/glossary.ts";
import { hovered, inScript, isAt, lights, type Place, pin } from "../../state/linking.ts";
import { focusedPlace } from "../../state/selection.ts";
import { classes, count } from "../../text.ts";
import { FollowPlace } from "../following.tsx";
import { CompilationPicker, PassPicker, type Shown, selectedPass } from "../pickers.tsx";
import {
  arrange,
  type Box,
  isShown,
  LINE_HEIGHT,
  type Openings,
  PADDING,
  REACH,
  withoutFrameStates,
} from "./arrange.ts";
import { useZoom, ZOOM_STEP } from "./zoom.ts";

/** Layout runs on the page's thread and soon takes seconds, so a large graph is drawn in parts. */
const BLOCKS_PER_PART = 60;
/** So does drawing thousands of lines, so a click opens only some, and "All lines" has a limit. */
const MOST_LINES_DRAWN = 4000;
const MOST_LINES_OPENED = 400;
const NO_OPENINGS: Openings = new Map();

export function Graph({ report, compilation }: Shown) {
  const pass = compilation.passes[selectedPass(compilation)];
  const blocks = useMemo(() => pass?.blocks.map(withoutFrameStates) ?? [], [pass]);
  const place = focusedPlace.value;
  const [part, setPart] = usePart(blocks, place);
  const first = part * BLOCKS_PER_PART;
  const shown = useMemo(() => blocks.slice(first, first + BLOCKS_PER_PART), [blocks, first]);
  const [openings, open] = useOpenings(shown, place);
  const [whole, setWhole] = useState(false);
  const fitsWhole = shown.reduce((sum, { lines }) => sum + lines.length, 0) <= MOST_LINES_DRAWN;
  const opened = whole && fitsWhole ? "all" : openings;
  const drawing = useMemo(() => arrange(shown, opened), [shown, opened]);
  const isFolded = drawing.boxes.some(({ lines }) => lines.some(({ folds }) => folds));

  const scroller = useRef<HTMLElement>(null);
  const { scale, natural, room, zoomTo, fit, handlers } = useZoom(scroller, drawing);
  const pickedHere = useRef<Place>(undefined);
  useLayoutEffect(() => {
    if (scroller.current && (!place || place !== pickedHere.current)) reveal(scroller.current);
    pickedHere.current = undefined;
  }, [shown, place, whole, room > 0]);
  const pick = (range: Place) => {
    pickedHere.current = range;
    pin(range);
  };
  return (
    <>
      <div class="toolbar">
        <CompilationPicker report={report} compilation={compilation} />
        <PassPicker compilation={compilation} />
        <fieldset class="choice" aria-label="Zoom">
          <button type="button" aria-label="Make the graph smaller" onClick={() => zoomTo(scale / ZOOM_STEP)}>
            −
          </button>
          <button type="button" class="zoom-level" title="Back to full size" onClick={() => zoomTo(natural)}>
            {Math.round((100 * scale) / natural)}%
          </button>
          <button type="button" aria-label="Make the graph larger" onClick={() => zoomTo(scale * ZOOM_STEP)}>
            +
          </button>
          <button type="button" onClick={fit}>
            Fit
          </button>
        </fieldset>
        {(whole || isFolded) && fitsWhole && (
          <button type="button" class="toggle" aria-pressed={whole} onClick={() => setWhole(!whole)}>
            All lines
          </button>
        )}
        {blocks.length > BLOCKS_PER_PART && (
          <Pager noun="part" index={part} length={blocks.length / BLOCKS_PER_PART} onChange={setPart}>
            blocks {first + 1} to {first + shown.length} of {blocks.length}
          </Pager>
        )}
      </div>
      <p class="legend">
        A box holds steps that run in a row, and an arrow is a jump.{" "}
        <span class="can-deopt">Coloured steps</span> can deoptimize.
        <span class="aside">
          {" "}
          A dashed arrow closes a loop. Drag to move, and hold Ctrl and scroll to zoom.
        </span>
      </p>
      <FollowPlace report={report} compilation={compilation} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="graph" ref={scroller} aria-label="Control-flow graph" tabIndex={0} {...handlers}>
        <svg
          viewBox={`0 0 ${drawing.width} ${drawing.height}`}
          width={drawing.width * scale}
          height={drawing.height * scale}
          role="img"
          aria-label={count(drawing.boxes.length, "basic block")}
        >
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="6"
            markerHeight="6"
            orient="auto"
          >
            <path d="M0 0 8 4 0 8z" />
          </marker>
          {drawing.arrows.map(({ path, back, label }) => (
            <g key={path}>
              <path class={classes("edge", back && "back")} d={path} marker-end="url(#arrow)" />
              {label && (
                <text class="outcome" x={label.x} y={label.y}>
                  {label.text}
                </text>
              )}
            </g>
          ))}
          {drawing.boxes.map((box) => (
            <Block key={box.id} box={box} onPick={pick} onOpen={(lines) => open(box.id, lines)} />
          ))}
        </svg>
      </section>
    </>
  );
}

/** Scrolls to the selected place, or else to the first block. */
function reveal(box: HTMLElement) {
  const placed = box.querySelector(".placed");
  const [outer, inner] = [
    box.getBoundingClientRect(),
    (placed ?? box.querySelector(".block"))?.getBoundingClientRect(),
  ];
  if (!inner) return;
  const [left, top] = [
    Math.max(PADDING, (outer.width - inner.width) / 2),
    placed ? outer.height / 2 : outer.height,
  ];
  box.scrollBy(inner.left - outer.left - left, inner.top - outer.top - top);
}

/** The part that holds the selected place, until the reader leafs to another. */
function usePart(blocks: IrBlock[], place: Place | undefined) {
  const [chosen, choose] = useState<{ blocks: IrBlock[]; place?: Place; part: number }>();
  const holdsPlace = ({ lines }: IrBlock) => lines.some(({ range }) => isAt(range, place));
  const start = (chosen?.part ?? 0) * BLOCKS_PER_PART;
  const stays =
    chosen?.blocks === blocks &&
    (chosen.place === place || blocks.slice(start, start + BLOCKS_PER_PART).some(holdsPlace));
  const part = stays ? chosen.part : Math.floor(Math.max(0, blocks.findIndex(holdsPlace)) / BLOCKS_PER_PART);
  return [part, (part: number) => choose({ blocks, place, part })] as const;
}

/** A long block opens around the selected place and where the reader asks, and stays open there. */
function useOpenings(blocks: IrBlock[], place: Place | undefined) {
  const state = useMemo(() => ({ openings: NO_OPENINGS }), [blocks]);
  const [, redraw] = useState({});
  const add = (id: number, middles: number[]) => {
    state.openings = new Map(state.openings).set(id, [...(state.openings.get(id) ?? []), ...middles]);
  };
  for (const block of blocks) {
    const placed = [...block.lines.keys()].filter((index) => isAt(block.lines[index]?.range, place));
    const hidden = placed
      .slice(0, MOST_LINES_OPENED)
      .filter((index) => !isShown(block, index, state.openings));
    if (hidden.length > 0) add(block.id, hidden);
  }
  const open = (id: number, lines: number[]) => {
    add(
      id,
      lines.slice(0, MOST_LINES_OPENED).filter((_, index) => index % REACH === 0),
    );
    redraw({});
  };
  return [state.openings, open] as const;
}

function Block(props: { box: Box; onPick: (place: Place) => void; onOpen: (lines: number[]) => void }) {
  const { lines, x, y, width, height } = props.box;
  return (
    <g transform={`translate(${x - width / 2} ${y - height / 2})`}>
      <rect class="block" width={width} height={height} rx={6} />
      {lines.map(({ text, short, range, isGuard, folds }, index) => (
        // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard has "All lines", and the IR tab to pick a line
        <g
          key={index}
          class={classes(
            index === 0 && "label",
            folds && "fold",
            isGuard && "can-deopt",
            isAt(range, hovered.value) && "lit",
            isAt(range, focusedPlace.value) && "placed",
          )}
          transform={`translate(0 ${PADDING + index * LINE_HEIGHT})`}
          {...explains("operator", text)}
          onClick={() => (folds ? props.onOpen(folds) : inScript(range) && props.onPick(range))}
          {...lights(range)}
        >
          {text && <title>{text}</title>}
          <rect x={1} width={width - 2} height={LINE_HEIGHT} />
          <text x={PADDING} y={LINE_HEIGHT - 4.5}>
            {short}
          </text>
        </g>
      ))}
    </g>
  );
}
