import type { ComponentChildren } from "preact";

interface Props {
  noun: string;
  index: number;
  length: number;
  onChange: (index: number) => void;
  children: ComponentChildren;
}

/** Previous and next, around something that says where one is. */
export function Pager({ noun, index, length, onChange, children }: Props) {
  const button = (label: string, symbol: string, target: number) => {
    const exists = target >= 0 && target < length;
    // A disabled button would drop the focus at either end.
    return (
      <button
        type="button"
        aria-label={`${label} ${noun}`}
        aria-disabled={!exists}
        onClick={() => exists && onChange(target)}
      >
        {symbol}
      </button>
    );
  };
  return (
    <span class="pager">
      {button("Previous", "‹", index - 1)}
      {children}
      {button("Next", "›", index + 1)}
    </span>
  );
}
