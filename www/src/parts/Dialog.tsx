import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose: () => void;
  /** Stays in place while the rest scrolls. */
  controls?: ComponentChildren;
  children: ComponentChildren;
}

/** A drawer at the side of the page. The browser closes it on Escape, and gives the focus back. */
export function Dialog({ title, onClose, controls, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      class="drawer"
      aria-label={title}
      onClose={onClose}
      onClick={({ target }) => target === dialog.current && close()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div class="drawer-head">
        <h2 class="drawer-title">{title}</h2>
        <button type="button" onClick={close}>
          Close
        </button>
        {controls}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="drawer-body" tabIndex={0}>
        {children}
      </div>
    </dialog>
  );
}
