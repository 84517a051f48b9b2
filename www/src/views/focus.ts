// A button that replaces the view is gone with it, and the focus too. So it names the control that is to get the focus.
import { useLayoutEffect, useRef } from "preact/hooks";

type Heir = "step-through" | "forward" | "force";

let heir: Heir | undefined;

export function passFocusTo(name: Heir) {
  heir = name;
}

/** The ref for a control that takes the focus when it appears, unless the user has put that elsewhere meanwhile. */
export function useInheritedFocus(name: Heir) {
  const control = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (heir !== name || !control.current) return;
    if (document.activeElement === document.body) control.current.focus({ preventScroll: true });
  });
  return {
    ref: control,
    onBlur: ({ relatedTarget }: FocusEvent) => {
      if (heir === name && (relatedTarget || control.current?.isConnected)) heir = undefined;
    },
  };
}
