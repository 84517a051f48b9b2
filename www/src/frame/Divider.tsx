import type { TargetedPointerEvent } from "preact";
import { type DividerName, moveDivider, SHARE_RANGE, shareOf } from "../state/layout.ts";

const PERCENT_PER_KEY = 4;

/** Resizes the tiles on either side of it, by pointer or by keyboard. */
export function Divider({ name, upright, label }: { name: DividerName; upright: boolean; label: string }) {
  const share = shareOf(name);
  const onKeyDown = (event: KeyboardEvent) => {
    const targets: Record<string, number | undefined> = {
      [upright ? "ArrowLeft" : "ArrowUp"]: share - PERCENT_PER_KEY,
      [upright ? "ArrowRight" : "ArrowDown"]: share + PERCENT_PER_KEY,
      Home: SHARE_RANGE.min,
      End: SHARE_RANGE.max,
      Enter: undefined,
    };
    if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    moveDivider(name, targets[event.key]);
  };
  const onPointerMove = ({ currentTarget, pointerId, x, y }: TargetedPointerEvent<HTMLElement>) => {
    const room = currentTarget.parentElement?.getBoundingClientRect();
    if (!room || !currentTarget.hasPointerCapture(pointerId)) return;
    moveDivider(name, 100 * (upright ? (x - room.x) / room.width : (y - room.y) / room.height));
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an <hr> is no control
    <div
      class="divider"
      role="separator"
      tabIndex={0}
      title="Drag or use the arrow keys to resize. A double click or Enter resets it."
      aria-label={label}
      aria-orientation={upright ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(share)}
      aria-valuemin={SHARE_RANGE.min}
      aria-valuemax={SHARE_RANGE.max}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onDblClick={() => moveDivider(name)}
      {...{ onKeyDown, onPointerMove }}
    />
  );
}
