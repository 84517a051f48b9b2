import type { ComponentChildren } from "preact";
import {
  arrangement,
  type DividerName,
  isFolded,
  maximized,
  PANES,
  type PaneName,
  setFolded,
  shareOf,
} from "../state/layout.ts";
import { classes } from "../text.ts";
import { Divider } from "./Divider.tsx";

/** A pane, or two tiles with a divider between them. */
export type Tile = PaneName | { divider: DividerName; sideBySide: boolean; halves: [Tile, Tile] };

interface Props {
  tile: Tile;
  contents: Record<PaneName, ComponentChildren>;
  share?: number;
}

/** A pane that is out of sight stays in the page, and so keeps its undo history and its selection. */
export function Tiles({ tile, contents, share = 100 }: Props) {
  const box = {
    hidden: maximized.value !== undefined && !panesIn(tile).includes(maximized.value),
    style: { "--share": share },
  };
  const folded = isAllFolded(tile) && "folded";
  if (typeof tile === "string") {
    return (
      <div class={classes("pane", folded)} data-pane={tile} {...box}>
        {folded && <Unfold pane={tile} />}
        <div class="pane-body" hidden={Boolean(folded)}>
          {contents[tile]}
          {tile !== "source" && <PaneButtons pane={tile} />}
        </div>
      </div>
    );
  }
  const { divider, sideBySide, halves } = tile;
  const hasRoom = arrangement.value === "tiled" || (arrangement.value === "short" && sideBySide);
  const movable = hasRoom && !maximized.value && !halves.some(isAllFolded);
  const [before, after] = halves.map((half) => panesIn(half).map((pane) => PANES[pane]));
  return (
    <div class={classes("tiles", sideBySide ? "side-by-side" : "one-above-other", folded)} {...box}>
      <Tiles tile={halves[0]} contents={contents} share={shareOf(divider)} />
      {movable && (
        <Divider
          name={divider}
          upright={sideBySide}
          label={`Between ${before?.join(" and ")} and ${after?.join(" and ")}`}
        />
      )}
      <Tiles tile={halves[1]} contents={contents} share={100 - shareOf(divider)} />
    </div>
  );
}

/** They lie over the right end of the pane's first row. The source has them in its bar of files. */
export function PaneButtons({ pane }: { pane: PaneName }) {
  const isMaximized = maximized.value === pane;
  const toggle = () => {
    maximized.value = isMaximized ? undefined : pane;
  };
  return (
    <div class="pane-buttons">
      <IconButton label={`Fold ${PANES[pane]}`} path="M2 7h10" onClick={() => fold(pane, true)} />
      <IconButton
        label={`${isMaximized ? "Restore" : "Maximize"} ${PANES[pane]}`}
        path={isMaximized ? "M5 1v4H1M9 1v4h4M5 13V9H1M9 13V9h4" : "M1 5V1h4M13 5V1H9M1 9v4h4M13 9v4H9"}
        onClick={toggle}
      />
    </div>
  );
}

function IconButton({ label, path, onClick }: { label: string; path: string; onClick: () => void }) {
  return (
    <button type="button" aria-label={label} title={label} onClick={onClick}>
      <svg viewBox="0 0 14 14" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
}

function Unfold({ pane }: { pane: PaneName }) {
  return (
    <button
      type="button"
      class="unfold"
      aria-label={`Unfold ${PANES[pane]}`}
      onClick={() => fold(pane, false)}
    >
      {PANES[pane]}
    </button>
  );
}

/** The pressed button goes away, so the focus moves to the one that undoes it. */
function fold(pane: PaneName, folded: boolean) {
  setFolded(pane, folded);
  const undo = `[data-pane=${pane}] ${folded ? ".unfold" : ".pane-buttons button"}`;
  requestAnimationFrame(() => document.querySelector<HTMLElement>(undo)?.focus());
}

function panesIn(tile: Tile): PaneName[] {
  return typeof tile === "string" ? [tile] : tile.halves.flatMap(panesIn);
}

function isAllFolded(tile: Tile): boolean {
  return panesIn(tile).every(isFolded);
}
