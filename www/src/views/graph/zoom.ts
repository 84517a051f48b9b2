// Zooming and dragging a drawing inside a box that scrolls.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { remPixels } from "../../state/layout.ts";

const [SMALLEST, LARGEST] = [0.02, 3];
/** The drawing starts out as wide as its box, but never with text too small to read. */
const SMALLEST_AT_FIRST = 0.9;
export const ZOOM_STEP = 1.25;
const WHEEL_PIXELS_PER_DOUBLING = 250;
/** A pointer that moves less than this is clicking. */
const DRAG_PIXELS = 4;

interface Size {
  width: number;
  height: number;
}

export function useZoom(box: RefObject<HTMLElement | null>, drawing: Size) {
  const [chosen, choose] = useState<number>();
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => setRoom(box.current?.clientWidth ?? 0), [box, drawing]);
  // Text grows with the page's, as it does for presenting.
  const natural = remPixels.value / 14;
  const scale = chosen ?? natural * Math.max(SMALLEST_AT_FIRST, Math.min(1, room / natural / drawing.width));

  /** The spot of the drawing, as fractions of its size, that is to stay at a spot of the screen. */
  const fixed = useRef<{ x: number; y: number; across: number; down: number }>(undefined);
  const frame = () => box.current?.firstElementChild?.getBoundingClientRect();
  const zoomTo = (wanted: number, pointer?: MouseEvent) => {
    const [outer, inner] = [box.current?.getBoundingClientRect(), frame()];
    if (!outer || !inner) return;
    const [x, y] = pointer
      ? [pointer.clientX, pointer.clientY]
      : [outer.x + outer.width / 2, outer.y + outer.height / 2];
    fixed.current = { x, y, across: (x - inner.x) / inner.width, down: (y - inner.y) / inner.height };
    choose(Math.max(SMALLEST, Math.min(wanted, LARGEST)));
  };
  useLayoutEffect(() => {
    const [spot, inner] = [fixed.current, frame()];
    fixed.current = undefined;
    if (!spot || !inner) return;
    box.current?.scrollBy(
      inner.x + spot.across * inner.width - spot.x,
      inner.y + spot.down * inner.height - spot.y,
    );
  }, [scale]);
  const fit = () => {
    const { clientWidth = 0, clientHeight = 0 } = box.current ?? {};
    zoomTo(Math.min(natural, (clientWidth - 1) / drawing.width, (clientHeight - 1) / drawing.height));
  };

  const dragged = useRef(0);
  const handlers = {
    // A pinch on a touchpad arrives as this too.
    onWheel: (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomTo(scale * 2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), event);
    },
    onKeyDown: (event: KeyboardEvent) => {
      const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, "0": natural / scale }[event.key];
      if (factor && !event.ctrlKey && !event.metaKey) zoomTo(scale * factor);
    },
    onPointerDown: () => {
      dragged.current = 0;
    },
    onPointerMove: ({ buttons, pointerType, movementX, movementY }: PointerEvent) => {
      if (buttons !== 1 || pointerType !== "mouse") return;
      dragged.current += Math.hypot(movementX, movementY);
      box.current?.scrollBy(-movementX, -movementY);
    },
    onClickCapture: (event: MouseEvent) => {
      if (dragged.current > DRAG_PIXELS) event.stopPropagation();
    },
  };
  return { scale, natural, room, zoomTo, fit, handlers };
}
