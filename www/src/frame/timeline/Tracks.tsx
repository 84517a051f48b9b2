import type { Report } from "bailout";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useFirst } from "../../parts/useFirst.tsx";
import { withCommas } from "../../text.ts";
import { type Track, trackName } from "./history.ts";
import { textWidth } from "./ruler.ts";
import { TrackRow } from "./TrackRow.tsx";
import { axisOf, type Zoom } from "./zoom.ts";

/** A shorter movement is a click. */
const DRAG_PIXELS = 6;
/** The wheel doubles the span with this much movement. */
const WHEEL_PIXELS = 120;
/** As the style sheet has it, in `rem`. */
const NAME_SIZE = 0.93;
/** Beside a name, for its share of the cost, in `rem`. */
const ROOM_BESIDE_NAME = 3.8;
const MOST_FOR_NAMES = 0.36;

/** The axis and the tracks under it. Dragging over them, or the wheel with Ctrl, zooms. */
export function Tracks({ report, tracks, zoom }: { report: Report; tracks: Track[]; zoom: Zoom }) {
  const [shown, more] = useFirst(tracks, 25);
  const [grid, { width, font, mono }] = useSize();
  // Were this left to the grid, the tracks would be drawn again for the width that it leaves them.
  const names = shown.map(({ entry }) => textWidth(trackName(entry), NAME_SIZE * font, mono));
  const namesWidth = Math.round(
    Math.min(Math.max(...names) + ROOM_BESIDE_NAME * font, MOST_FOR_NAMES * width),
  );
  const size = { width: width - namesWidth, font };
  const [drag, setDrag] = useState<{ start: number; end?: number }>();
  const ticksPerPixel = (zoom.to - zoom.from) / size.width;
  const pixelOf = ({ clientX }: MouseEvent) =>
    clientX - namesWidth - (grid.current?.getBoundingClientRect().left ?? 0);
  const timeAt = (pixel: number) => zoom.from + pixel * ticksPerPixel;

  const onWheel = (event: WheelEvent) => {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey)
      zoom.scale(2 ** (event.deltaY / WHEEL_PIXELS), timeAt(pixelOf(event)));
    else if (!zoom.isWhole && Math.abs(sideways) >= Math.abs(event.deltaY))
      zoom.move(sideways * ticksPerPixel);
    else return;
    event.preventDefault();
  };
  const onPointerDown = (event: PointerEvent) => {
    if (event.pointerType === "mouse" && event.button === 0 && pixelOf(event) >= 0)
      setDrag({ start: pixelOf(event) });
  };
  const onPointerMove = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    if (!drag || event.buttons !== 1) return setDrag(undefined);
    if (drag.end === undefined && Math.abs(pixelOf(event) - drag.start) < DRAG_PIXELS) return;
    // This also keeps the click from the button on which the drag began.
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ ...drag, end: Math.min(Math.max(pixelOf(event), 0), size.width) });
  };
  const dragged = drag?.end !== undefined && {
    left: Math.min(drag.start, drag.end),
    right: Math.max(drag.start, drag.end),
  };
  const onPointerUp = () => {
    if (dragged) zoom.show({ from: timeAt(dragged.left), to: timeAt(dragged.right) });
    setDrag(undefined);
  };

  const markWidth = (withCommas(Math.round(zoom.to)).length + 5) * 0.5 * size.font;
  const marks = axisOf(zoom, size.width / markWidth).map((tick) => ({
    tick,
    left: (tick - zoom.from) / ticksPerPixel,
  }));
  return (
    <div class="scroller">
      <div
        class="tracks"
        ref={grid}
        style={{ gridTemplateColumns: `${namesWidth}px minmax(0, 1fr)` }}
        {...{ onWheel, onPointerDown, onPointerMove, onPointerUp }}
      >
        <span class="axis-name">tick</span>
        <div class="axis">
          {marks.map(
            ({ tick, left }) =>
              left + 0.7 * markWidth < size.width && (
                <span key={tick} style={{ left: `${left}px` }}>
                  {withCommas(tick)}
                </span>
              ),
          )}
          {dragged && (
            <div
              class="dragged"
              style={{ left: `${dragged.left}px`, width: `${dragged.right - dragged.left}px` }}
            />
          )}
        </div>
        {shown.map((track) => (
          <TrackRow key={track.entry.id} {...{ report, track, zoom, size }} />
        ))}
      </div>
      {more}
    </div>
  );
}

/** New tracks are as wide as the last, which saves drawing them twice. */
let lastSize = { width: 800, font: 14, mono: "monospace" };

function useSize() {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState(lastSize);
  useLayoutEffect(() => {
    const measured = element.current;
    if (!measured) return;
    const measure = () => {
      const style = getComputedStyle(document.documentElement);
      const [width, font] = [measured.clientWidth, Number.parseFloat(style.fontSize)];
      // A folded pane has no width.
      if (width > 0 && (width !== lastSize.width || font !== lastSize.font))
        lastSize = { width, font, mono: style.getPropertyValue("--mono") };
      setSize(lastSize);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(measured);
    return () => observer.disconnect();
  }, []);
  return [element, size] as const;
}
