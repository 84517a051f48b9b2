// Chooses the lines that each block shows, and gives boxes and arrows their places.
import { graphlib, layout } from "@dagrejs/dagre";
import type { IrBlock, IrLine } from "bailout";

export const [CHARACTER_WIDTH, LINE_HEIGHT, PADDING] = [7.25, 17, 8];
const MAX_CHARACTERS = 52;
/** A longer block shows only its ends, and the stretches that were opened. */
const MAX_LINES = 24;
const LINES_AT_ENDS = 6;
/** How far the lines reach that are opened around one. */
export const REACH = 8;
const BRANCH_LABELS = ["true", "false"];

export interface BoxLine extends IrLine {
  /** As much of the text as a box has room for. */
  short: string;
  isGuard?: boolean;
  /** In place of lines that are folded away: their indices in the block. */
  folds?: number[];
}

export interface Box {
  id: number;
  lines: BoxLine[];
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The lines around which each block is open, by the block's id. */
export type Openings = ReadonlyMap<number, number[]>;

/** The bookkeeping for deopts would double the size of every box. */
export function withoutFrameStates(block: IrBlock): IrBlock {
  const isState = ({ text }: IrLine) => /= (FrameState|(Typed)?StateValues|VirtualObject)\b/.test(text);
  return { ...block, lines: block.lines.filter((line) => !isState(line)) };
}

export function isShown({ id, lines }: IrBlock, index: number, openings: Openings | "all"): boolean {
  if (openings === "all" || lines.length <= MAX_LINES) return true;
  const isAtEnd = index < LINES_AT_ENDS || index >= lines.length - LINES_AT_ENDS;
  return isAtEnd || (openings.get(id) ?? []).some((middle) => Math.abs(index - middle) <= REACH);
}

export function arrange(blocks: IrBlock[], openings: Openings | "all") {
  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: 24, ranksep: 36, marginx: 12, marginy: 12 });
  const inside = new Set(blocks.map(({ id }) => id));
  const outside = new Set(blocks.flatMap(({ successors }) => successors.filter((id) => !inside.has(id))));
  const stubs = [...outside].map((id) => ({
    id,
    header: `b${id}, in another part`,
    lines: [],
    successors: [],
  }));
  const boxes = [...blocks, ...stubs].map((block): Box => {
    const lines = linesOf(block, openings);
    const characters = lines.reduce((most, { short }) => Math.max(most, short.length), 0);
    const [width, height] = [characters * CHARACTER_WIDTH, lines.length * LINE_HEIGHT];
    return { id: block.id, lines, x: 0, y: 0, width: width + 2 * PADDING, height: height + 2 * PADDING };
  });
  for (const box of boxes) graph.setNode(String(box.id), box);
  for (const { id, successors } of blocks) {
    for (const [index, successor] of successors.entries()) {
      graph.setEdge(String(id), String(successor), {
        outcome: successors.length === 2 && BRANCH_LABELS[index],
      });
    }
  }
  layout(graph);
  const arrows = graph.edges().map((edge) => {
    const { points, outcome }: { points: { x: number; y: number }[]; outcome: string | false } =
      graph.edge(edge);
    return {
      path: `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`,
      back: graph.node(edge.w).y <= graph.node(edge.v).y,
      label: outcome && { text: outcome, ...points[1] },
    };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { boxes, arrows, width, height };
}

function linesOf(block: IrBlock, openings: Openings | "all"): BoxLine[] {
  const heading = block.header.replace(/: .*?(?=, v\d|\)$)/g, "");
  const lines: BoxLine[] = [{ text: block.header, short: shortened(heading), range: null }];
  for (const [index, line] of block.lines.entries()) {
    const folds = lines.at(-1)?.folds;
    if (isShown(block, index, openings)) {
      lines.push({ ...line, short: shortened(line.text), isGuard: /\bstate v\d+$/.test(line.text) });
    } else if (folds) folds.push(index);
    else lines.push({ text: "", short: "", range: null, folds: [index] });
  }
  return lines.map((line) => (line.folds ? { ...line, short: `… show ${line.folds.length} more` } : line));
}

function shortened(text: string): string {
  const tight = text
    .trim()
    .replace(/^(v\d+):.*? = /, "$1 = ")
    .replace(/,? +state v\d+$/, "");
  return tight.length > MAX_CHARACTERS ? `${tight.slice(0, MAX_CHARACTERS - 1)}…` : tight;
}
