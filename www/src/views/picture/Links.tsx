import { classes } from "../../text.ts";

/** How many arrows can run side by side. */
const TRACKS = 4;

export interface Link {
  from: number;
  to: number;
  active?: boolean;
}

/** Arrows in the right margin of a grid of equal rows, each from one row to another. */
export function Links({ links, height }: { links: Link[]; height: number }) {
  const percent = (y: number) => `${((y + 0.5) / height) * 100}%`;
  const targets = [...new Set(links.map(({ to }) => to))].sort((a, b) => a - b);
  return (
    <div class="links" aria-hidden="true">
      {links.map(({ from, to, active }) => (
        <span
          key={from}
          class={classes(to < from && "up", active && "active")}
          style={{
            top: percent(Math.min(from, to)),
            height: `${(Math.abs(to - from) / height) * 100}%`,
            width: `${55 + (targets.indexOf(to) % TRACKS) * (45 / (TRACKS - 1))}%`,
          }}
        />
      ))}
    </div>
  );
}
