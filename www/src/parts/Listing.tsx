import type { SourceRange, Term } from "bailout";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { explained } from "../state/glossary.ts";
import { remPixels } from "../state/layout.ts";
import { hovered, inScript, isAt, lights, pin } from "../state/linking.ts";
import { lineOf } from "../state/places.ts";
import { focusedPlace } from "../state/selection.ts";
import { classes } from "../text.ts";

const ROW_REMS = 1.57;
const SPARE_ROWS = 20;
/** A row that was sought has at least these in sight below it. */
const CONTEXT_ROWS = 3;

export interface Row {
  /** Called only for rows in sight. */
  render: () => ComponentChildren;
  range?: SourceRange | null;
  className?: string;
  term?: () => Term | undefined;
  onSelect?: () => void;
}

interface Props {
  label: string;
  rows: Row[];
  /** The row to scroll to; by default the first that belongs to the selected place in the source. */
  anchor?: number;
  /** Stays above the rows, and scrolls sideways with them. */
  header?: ComponentChildren;
}

/** Lines of code, linked to the source. Only the rows in sight exist, so any number of them scrolls smoothly. */
export function Listing({ label, rows, anchor, header }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [active, setActive] = useState(-1);
  const place = focusedPlace.value;
  const rowPixels = Math.round(ROW_REMS * remPixels.value);

  const reveal = (index: number, margin: number) => {
    const box = scroller.current;
    if (!box || index < 0) return;
    const [top, spare] = [index * rowPixels, box.clientHeight - (header ? 2 : 1) * rowPixels];
    const context = margin > 0 ? CONTEXT_ROWS * rowPixels : 0;
    if (top < box.scrollTop) box.scrollTop = top - spare * margin;
    else if (top > box.scrollTop + spare - context) box.scrollTop = top - spare * (1 - margin);
  };
  useLayoutEffect(() => {
    if (document.activeElement === scroller.current) return;
    const index = anchor ?? rows.findIndex((row) => isAt(row.range, place));
    setActive(index);
    reveal(index, 0.4);
  }, [rows, place, anchor, rowPixels]);

  const activate = (index: number) => {
    const row = rows[index];
    if (!row) return;
    setActive(index);
    reveal(index, 0);
    if (inScript(row.range)) pin(row.range);
    explained.value = row.term?.();
    row.onSelect?.();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / rowPixels);
    const moves = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const move = (moves as Record<string, number>)[event.key];
    if (move === undefined) return;
    event.preventDefault();
    activate(Math.max(0, Math.min(active + move, rows.length - 1)));
  };

  const first = Math.max(0, Math.min(Math.floor(scrollTop / rowPixels), rows.length) - SPARE_ROWS);
  const inSight = rows.slice(first, first + Math.ceil(innerHeight / rowPixels) + 2 * SPARE_ROWS);
  const activeInSight = active >= first && active < first + inSight.length;
  return (
    <div
      class="listing"
      style={{ "--row-height": `${rowPixels}px` }}
      ref={scroller}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={activeInSight ? `${id}-${active}` : undefined}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      {header && (
        <div class="row heads" aria-hidden="true">
          <span class="line-number" />
          {header}
        </div>
      )}
      <div
        class="rows"
        style={{ height: `${rows.length * rowPixels}px`, paddingTop: `${first * rowPixels}px` }}
      >
        {inSight.map((row, offset) => (
          // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus and names its active row
          <div
            key={first + offset}
            id={`${id}-${first + offset}`}
            role="option"
            aria-selected={first + offset === active}
            class={classes(
              "row",
              row.className,
              isAt(row.range, hovered.value) && "lit",
              isAt(row.range, place) && "placed",
            )}
            onMouseDown={() => activate(first + offset)}
            onMouseMove={() => {
              explained.value = row.term?.();
            }}
            {...lights(row.range)}
          >
            <span class="line-number" title={inScript(row.range) ? `From ${lineOf(row.range)}` : undefined}>
              {inScript(row.range) ? row.range.line : ""}
            </span>
            {row.render()}
          </div>
        ))}
      </div>
    </div>
  );
}
