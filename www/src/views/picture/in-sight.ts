/** A little of what is next to it stays in sight too. */
const MARGIN_PIXELS = 32;

/**
 * Scrolls a part of a picture out from under its player. `scrollIntoView` would also move the boxes
 * further out, and a page that embeds this one.
 */
export function keepInSight(part: Element) {
  const player = part.closest(".deopt-picture")?.querySelector(".player");
  let scroller = part.parentElement;
  while (scroller && !scrolls(scroller)) scroller = scroller.parentElement;
  const frame = scroller?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
  const { top, bottom } = part.getBoundingClientRect();
  const above = top - frame.top;
  const below = frame.bottom - (player?.clientHeight ?? 0) - bottom;
  const margin = Math.max(0, Math.min(MARGIN_PIXELS, (above + below) / 2));
  // What is too tall for the room shows its start.
  const distance = above < margin ? above - margin : Math.min(above, Math.max(0, margin - below));
  (scroller ?? window).scrollBy(0, distance);
}

function scrolls(element: Element): boolean {
  const isPage = element === document.documentElement || element === document.body;
  return (
    !isPage && element.scrollHeight > element.clientHeight && getComputedStyle(element).overflowY === "auto"
  );
}
