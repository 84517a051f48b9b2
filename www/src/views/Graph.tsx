import { graphlib, layout } from "@dagrejs/dagre";
import type { IrBlock, IrLine } from "bailout";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Choice } from "../parts/Choice.tsx";
import { Pager } from "../parts/Pager.tsx";
import { explains } from "../state/glossary.ts";
import { hovered, inScript, isAt, lights, type Place, pin } from "../state/linking.ts";
import { focusedPlace } from "../state/selection.ts";
import { classes, count } from "../text.ts";
import { CompilationPicker, PassPicker, type Shown, selectedPass } from "./pickers.tsx";

/** Layout runs on the page's thread and soon takes seconds, so a large graph is drawn in parts. */
const BLOCKS_PER_PART = 60;
const MAX_LINES = 30;
const MAX_CHARACTERS = 52;
const [CHARACTER_WIDTH, LINE_HEIGHT, PADDING] = [7.25, 17, 8];
/** Any smaller, and fitted text could not be read. */
const MIN_SCALE = 0.5;
const SIZES = { fit: "Fit", full: "Full size" };

export function Graph({ report, compilation }: Shown) {
  const [size, setSize] = useState<keyof typeof SIZES>("fit");
  const blocks = compilation.passes[selectedPass(compilation)]?.blocks ?? [];
  const place = focusedPlace.value;
  const [part, setPart] = usePart(blocks, place);
  const first = part * BLOCKS_PER_PART;
  const drawing = useMemo(() => arrange(blocks.slice(first, first + BLOCKS_PER_PART)), [blocks, first]);

  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [box, line] = [scroller.current, scroller.current?.querySelector(".placed")];
    if (!box || box.matches(":hover")) return;
    const [outer, inner] = [box.getBoundingClientRect(), line?.getBoundingClientRect()];
    if (!inner) box.scrollTo(0, 0);
    else box.scrollBy(inner.left - outer.left - outer.width / 4, inner.top - outer.top - outer.height / 2);
  }, [drawing, place, size]);
  return (
    <>
      <div class="toolbar">
        <CompilationPicker report={report} compilation={compilation} />
        <PassPicker compilation={compilation} />
        <Choice label="Size" choices={SIZES} value={size} onChange={setSize} />
        {blocks.length > BLOCKS_PER_PART && (
          <Pager noun="part" index={part} length={blocks.length / BLOCKS_PER_PART} onChange={setPart}>
            blocks {first + 1} to {Math.min(first + BLOCKS_PER_PART, blocks.length)} of {blocks.length}
          </Pager>
        )}
      </div>
      <p class="legend">
        Each box is a basic block, without its types and frame states. A dashed arrow closes a loop.
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class={`graph ${size}`} ref={scroller} aria-label="Control-flow graph" tabIndex={0}>
        <svg
          viewBox={`0 0 ${drawing.width} ${drawing.height}`}
          width={drawing.width}
          style={{ minWidth: `${drawing.width * MIN_SCALE}px` }}
          role="img"
        >
          <title>{count(drawing.boxes.length, "basic block")}</title>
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
          {drawing.arrows.map(({ path, back }) => (
            <path key={path} class={classes("edge", back && "back")} d={path} marker-end="url(#arrow)" />
          ))}
          {drawing.boxes.map((box) => (
            <Block key={box.id} box={box} />
          ))}
        </svg>
      </section>
    </>
  );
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

interface Box {
  id: number;
  lines: IrLine[];
  x: number;
  y: number;
  width: number;
  height: number;
}

function Block({ box: { lines, x, y, width, height } }: { box: Box }) {
  return (
    <g transform={`translate(${x - width / 2} ${y - height / 2})`}>
      <rect class="block" width={width} height={height} rx={6} />
      {lines.map(({ text, range }, index) => (
        <g
          key={index}
          class={classes(
            index === 0 && "label",
            isAt(range, hovered.value) && "lit",
            isAt(range, focusedPlace.value) && "placed",
          )}
          transform={`translate(0 ${PADDING + index * LINE_HEIGHT})`}
          {...explains("operator", text)}
          onPointerDown={() => {
            if (inScript(range)) pin(range);
          }}
          {...lights(range)}
        >
          <title>{text}</title>
          <rect x={1} width={width - 2} height={LINE_HEIGHT} />
          <text x={PADDING} y={LINE_HEIGHT - 4.5}>
            {shortened(text)}
          </text>
        </g>
      ))}
    </g>
  );
}

function arrange(blocks: IrBlock[]) {
  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: 24, ranksep: 32, marginx: 12, marginy: 12 });
  const inside = new Set(blocks.map(({ id }) => id));
  const outside = new Set(blocks.flatMap(({ successors }) => successors.filter((id) => !inside.has(id))));
  const stubs = [...outside].map((id) => ({
    id,
    header: `b${id}, in another part`,
    lines: [],
    successors: [],
  }));
  const boxes = [...blocks, ...stubs].map((block): Box => {
    const lines = visibleLines(block);
    const characters = Math.max(...lines.map(({ text }) => shortened(text).length));
    const size = {
      width: characters * CHARACTER_WIDTH + 2 * PADDING,
      height: lines.length * LINE_HEIGHT + 2 * PADDING,
    };
    return { id: block.id, lines, x: 0, y: 0, ...size };
  });
  for (const box of boxes) graph.setNode(String(box.id), box);
  for (const { id, successors } of blocks) {
    for (const successor of successors) graph.setEdge(String(id), String(successor), {});
  }
  layout(graph);
  const arrows = graph.edges().map((edge) => {
    const points: { x: number; y: number }[] = graph.edge(edge).points;
    return {
      path: `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`,
      back: graph.node(edge.w).y <= graph.node(edge.v).y,
    };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { boxes, arrows, width, height };
}

/** A long block keeps its start and its end, where it branches. */
function visibleLines({ header, lines: all }: IrBlock): IrLine[] {
  const lines = all.filter(({ text }) => !/= (FrameState|(Typed)?StateValues|VirtualObject)\b/.test(text));
  const heading = { text: header.replace(/: .*?(?=, v\d|\)$)/g, ""), range: null };
  if (lines.length <= MAX_LINES + 1) return [heading, ...lines];
  const gap = { text: `… ${lines.length - MAX_LINES} more`, range: null };
  return [heading, ...lines.slice(0, MAX_LINES / 2), gap, ...lines.slice(-MAX_LINES / 2)];
}

function shortened(text: string): string {
  const tight = text
    .trim()
    .replace(/^(v\d+):.*? = /, "$1 = ")
    .replace(/,? +state v\d+$/, "");
  return tight.length > MAX_CHARACTERS ? `${tight.slice(0, MAX_CHARACTERS - 1)}…` : tight;
}
