// The part of the run that the timeline shows.
import { useState } from "preact/hooks";

/** In ticks. */
const NARROWEST = 1;

export interface Span {
  from: number;
  to: number;
}

export interface Zoom extends Span {
  length: number;
  isWhole: boolean;
  isNarrowest: boolean;
  show: (span: Span) => void;
  /** Multiplies the span, and keeps the time `around` where it is. */
  scale: (factor: number, around: number) => void;
  move: (ticks: number) => void;
}

/** A run of another length is shown whole again. */
export function useZoom(length: number): Zoom {
  const [chosen, choose] = useState({ from: 0, to: length, length });
  const { from, to } = chosen.length === length ? chosen : { from: 0, to: length };
  const show = (span: Span) => {
    const size = Math.min(Math.max(span.to - span.from, NARROWEST), length);
    const start = Math.min(Math.max((span.from + span.to - size) / 2, 0), length - size);
    choose({ from: start, to: start + size, length });
  };
  return {
    from,
    to,
    length,
    isWhole: to - from >= length,
    isNarrowest: to - from <= 1.01 * NARROWEST,
    show,
    scale: (factor, around) =>
      show({ from: around - (around - from) * factor, to: around + (to - around) * factor }),
    move: (ticks) => show({ from: from + ticks, to: to + ticks }),
  };
}

/** Round numbers of ticks within the span, at most `most` of them. */
export function axisOf({ from, to }: Span, most: number): number[] {
  const least = Math.max(1, (to - from) / Math.max(1, most));
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5].map((digit) => digit * power).find((step) => step >= least) ?? 10 * power;
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.ceil(to / step) - first }, (_, index) => (first + index) * step);
}
