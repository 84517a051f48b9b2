import { graphlib, layout } from "@dagrejs/dagre";
import type { IrBlock, IrLine } from "bailout";
import { useMemo, useState } from "preact/hooks";
import { Choice } from "../parts/Choice.tsx";
import { explained, firstTerm } from "../state/glossary.ts";
import { hovered, inScript, isAt, lights, pinned } from "../state/linking.ts";
import { focusedPlace } from "../state/selection.ts";
import { classes, count } from "../text.ts";
import { CompilationPicker, PassPicker, type Shown, selectedPass } from "./pickers.tsx";

/** Layout runs on the page's thread, and takes seconds beyond this. */
const MAX_BLOCKS = 300;
const MAX_LINES = 14;
const MAX_CHARACTERS = 52;
const [CHARACTER_WIDTH, LINE_HEIGHT, PADDING] = [7.25, 17, 8];
const SIZES = { fit: "Fit", full: "Full size" };

export function Graph({ report, compilation }: Shown) {
  const [size, setSize] = useState<keyof typeof SIZES>("fit");
  const blocks = compilation.passes[selectedPass(compilation)]?.blocks;
  const drawing = useMemo(
    () => (blocks && blocks.length <= MAX_BLOCKS ? arrange(blocks) : undefined),
    [blocks],
  );
  return (
    <>
      <div class="toolbar">
        <CompilationPicker report={report} compilation={compilation} />
        <PassPicker compilation={compilation} />
        <Choice label="Size" choices={SIZES} value={size} onChange={setSize} />
      </div>
      <p class="legend">
        {drawing
          ? "Each box is a basic block, without its types and frame states. A dashed arrow closes a loop."
          : `${count(blocks?.length ?? 0, "block")} are too many to draw; the limit is ${MAX_BLOCKS}. The IR tab lists them.`}
      </p>
      {drawing && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <section class={`graph ${size}`} aria-label="Control-flow graph" tabIndex={0}>
          <svg viewBox={`0 0 ${drawing.width} ${drawing.height}`} width={drawing.width} role="img">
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
      )}
    </>
  );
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
          onPointerMove={() => {
            explained.value = firstTerm("operator", text);
          }}
          onPointerDown={() => {
            if (inScript(range)) pinned.value = range;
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
  const boxes = blocks.map((block): Box => {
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
  const lines = all.filter(({ text }) => !/= (FrameState|(Typed)?StateValues)\b/.test(text));
  const heading = { text: header, range: null };
  if (lines.length <= MAX_LINES + 1) return [heading, ...lines];
  const gap = { text: `… ${lines.length - MAX_LINES} more`, range: null };
  return [heading, ...lines.slice(0, MAX_LINES / 2), gap, ...lines.slice(-MAX_LINES / 2)];
}

function shortened(text: string): string {
  const tight = text
    .trim()
    .replace(/^(v\d+):.*? = /, "$1 = ")
    .replace(/ +state v\d+$/, "");
  return tight.length > MAX_CHARACTERS ? `${tight.slice(0, MAX_CHARACTERS - 1)}…` : tight;
}
