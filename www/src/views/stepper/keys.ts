import { useLayoutEffect } from "preact/hooks";

/** Controls that have a use of their own for the arrow keys or Escape. */
const HAS_OWN_KEYS =
  "input:not([type=range]), textarea, select, [contenteditable], [role=tablist], [role=separator], [role=log], dialog, [popover]";

/** Hears the keys that are pressed anywhere on the page and that nothing else wants. `take` says whether it used one. */
export function useKeys(take: (event: KeyboardEvent) => boolean) {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const { defaultPrevented, altKey, ctrlKey, metaKey, target } = event;
      const isTaken =
        (target instanceof Element && target.closest(HAS_OWN_KEYS)) ||
        document.querySelector(":popover-open");
      if (!(defaultPrevented || altKey || ctrlKey || metaKey || isTaken) && take(event))
        event.preventDefault();
    };
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  });
}
