// How the panes share the window. Presenting has a layout of its own, so it leaves the everyday one as it was.
import { computed, effect, signal } from "@preact/signals";
import { embedded } from "./program.ts";
import { fieldsOf, load, store } from "./storage.ts";

export const PANES = { source: "Source", inspector: "Views", timeline: "Timeline", output: "Output" };
export type PaneName = keyof typeof PANES;

/** For each divider, the percentage of the room that lies before it. */
const USUAL_SHARES = { columns: 48, rows: embedded ? 78 : 82, footer: 62 };
export type DividerName = keyof typeof USUAL_SHARES;
export const SHARE_RANGE = { min: 10, max: 90 };

const PHONE_PIXELS = 640;
const TEXT_STEP = 1.125;
export const TEXT_STEPS = { min: -2, max: 5 };

interface Layout {
  shares: Partial<Record<DividerName, number>>;
  folded: PaneName[];
}

const saved = fieldsOf(embedded ? null : load("layout"));
export const presenting = signal(saved.presenting === true);
/** How many steps larger than usual the text is while presenting. */
export const textSteps = signal(within(TEXT_STEPS, saved.textSteps) ?? 0);
export const maximized = signal<PaneName | undefined>(undefined);
const everyday = signal(readLayout(saved.everyday, []));
const onStage = signal(readLayout(saved.onStage, ["timeline", "output"]));
const layout = computed(() => (presenting.value ? onStage : everyday));

const windowSize = signal({ width: innerWidth, height: innerHeight });

/** One `rem`. Whatever is drawn in pixels scales by this. */
export const remPixels = computed(() => {
  const { width, height } = windowSize.value;
  if (embedded) return 12.5;
  if (!presenting.value) return width >= 1800 ? 16 : 14;
  return Math.round(Math.max(18, Math.min(width / 64, height / 36)) * TEXT_STEP ** textSteps.value);
});

/** Tiled panes fill the window. In a short or a narrow one they take the height that they need, and the page scrolls. */
export const arrangement = computed(() => {
  const { width, height } = windowSize.value;
  if (width <= PHONE_PIXELS) return "stacked";
  return height / remPixels.value < (presenting.value || embedded ? 30 : 44) ? "short" : "tiled";
});

export function followWindow() {
  addEventListener("resize", () => {
    windowSize.value = { width: innerWidth, height: innerHeight };
  });
  effect(() => {
    document.documentElement.style.fontSize = `${remPixels.value}px`;
  });
}

export function shareOf(divider: DividerName): number {
  return layout.value.value.shares[divider] ?? USUAL_SHARES[divider];
}

/** Without a share, the divider returns to its usual place. */
export function moveDivider(divider: DividerName, share?: number) {
  change({ shares: { ...layout.value.value.shares, [divider]: within(SHARE_RANGE, share) } });
}

export function isFolded(pane: PaneName): boolean {
  return layout.value.value.folded.includes(pane) && maximized.value !== pane;
}

export function setFolded(pane: PaneName, folded: boolean) {
  const others = layout.value.value.folded.filter((other) => other !== pane);
  maximized.value = undefined;
  change({ folded: folded ? [...others, pane] : others });
}

export function bringIntoSight(pane: PaneName) {
  if (isFolded(pane) || (maximized.value ?? pane) !== pane) setFolded(pane, false);
}

export function present(on: boolean, steps = textSteps.value) {
  presenting.value = on;
  textSteps.value = within(TEXT_STEPS, steps) ?? 0;
  save();
}

function change(changes: Partial<Layout>) {
  layout.value.value = { ...layout.value.value, ...changes };
  save();
}

function save() {
  if (!embedded) store("layout", { presenting, textSteps, everyday, onStage });
}

function readLayout(stored: unknown, usuallyFolded: PaneName[]): Layout {
  const { shares, folded } = fieldsOf(stored);
  const sound = Object.entries(fieldsOf(shares)).map(([name, share]) => [name, within(SHARE_RANGE, share)]);
  return { shares: Object.fromEntries(sound), folded: Array.isArray(folded) ? folded : usuallyFolded };
}

function within({ min, max }: { min: number; max: number }, value: unknown): number | undefined {
  return typeof value === "number" ? Math.max(min, Math.min(value, max)) : undefined;
}
