import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";

interface Props {
  label: ComponentChildren;
  title: string;
  onOpen?: () => void;
  children: ComponentChildren;
}

/** A button with a panel under it. The browser closes the panel on Escape or a click outside. */
export function Menu({ label, title, onOpen, children }: Props) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const place = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    panel.current?.style.setProperty("--left", `${left}px`);
    panel.current?.style.setProperty("--top", `${bottom + 6}px`);
    if (!panel.current?.matches(":popover-open")) onOpen?.();
  };
  return (
    <>
      <button type="button" popovertarget={id} onClick={place}>
        {label}
      </button>
      <div id={id} ref={panel} class="menu" popover="auto" role="dialog" aria-label={title}>
        {children}
      </div>
    </>
  );
}
