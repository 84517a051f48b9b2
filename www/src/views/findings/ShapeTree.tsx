import type { Finding, ShapeReport, SourceRange } from "bailout";
import { percent } from "../../state/cost.ts";
import { goTo, inScript, lights } from "../../state/linking.ts";
import { lineOf } from "../../state/places.ts";
import { classes } from "../../text.ts";

/** Of a run of steps that no shape leaves, this many at the start are always drawn. */
const LEADING_STEPS = 3;

/** One step in the making of a shape: its constructor, a property that was added, or another change. */
interface Step {
  shape: ShapeReport;
  text: string;
  kind: "root" | "property" | "change" | "skipped";
  at?: SourceRange | null;
  /** What tells it from another step of the same text that branches off at the same place. */
  note?: string;
}

/** Steps that some shapes have in common, and the ways in which those go on. */
interface Branch {
  steps: Step[];
  /** How often the site met the shape that these steps end in. */
  met?: number;
  branches: Branch[];
}

interface Path {
  steps: Step[];
  met: number;
}

/** The shapes that a site met, drawn from left to right, and sharing their boxes until they part. */
export function ShapeTree({ shapes, finding }: { shapes: ShapeReport[]; finding: Finding }) {
  const byId = new Map(shapes.map((shape) => [shape.id, shape]));
  const paths = finding.shapes
    .toSorted((a, b) => a.shape - b.shape)
    .map(({ shape, count }) => ({ steps: stepsTo(shape, byId), met: count }));
  if (paths.length < 2) return null;
  const total = paths.reduce((sum, { met }) => sum + met, 0);
  const draw = ({ steps, met, branches }: Branch) => (
    <li>
      {shortened(steps, finding.property).map((step, index) => (
        <Box key={index} step={step} sought={step.kind === "property" && step.text === finding.property} />
      ))}
      {branches.length === 0 ? (
        <span class="met">{total > 0 && percent(met ?? 0, total)}</span>
      ) : (
        <ul>
          {met !== undefined && draw({ steps: [], met, branches: [] })}
          {branches.map(draw)}
        </ul>
      )}
    </li>
  );
  return (
    <figure class="shape-tree" aria-label="The shapes that this line met">
      <ul>{branchesOf(paths, 0).map(draw)}</ul>
      <figcaption class="muted">
        Each row is a shape, with its properties in the order in which they were added
        {total > 0 && ", and its rough share among these"}. A box leads to the line that made it.
      </figcaption>
    </figure>
  );
}

function Box({ step: { text, kind, at, shape, note }, sought }: { step: Step; sought: boolean }) {
  const className = classes("box", kind, sought && "sought");
  const label = [text, note && <small key="note"> {note}</small>];
  if (!inScript(at)) return <span class={className}>{label}</span>;
  const title = `Shape #${shape.id}${shape.transition ? `: ${shape.transition}` : ""}, made on ${lineOf(at)}`;
  return (
    <button type="button" class={className} title={title} onClick={() => goTo(at, false)} {...lights(at)}>
      {label}
    </button>
  );
}

function stepsTo(id: number, byId: Map<number, ShapeReport>): Step[] {
  const lineage: ShapeReport[] = [];
  for (let shape = byId.get(id); shape; shape = byId.get(shape.parent ?? -1)) lineage.unshift(shape);
  return lineage.flatMap((shape, index): Step[] => {
    const parent = lineage[index - 1];
    const step = (kind: Step["kind"], text: string) => ({ shape, kind, text, at: shape.madeAt });
    const added = shape.properties.slice(parent?.properties.length).map((name) => step("property", name));
    const traits = [shape.name, shape.elements, shape.dictionary && "dictionary"].filter(Boolean);
    if (!parent) return [step("root", traits.join(" ")), ...added];
    return added.length > 0 ? added : [step("change", shape.transition ?? "changed")];
  });
}

/** The paths agree on their steps before `start`. */
function branchesOf(paths: Path[], start: number): Branch[] {
  const groups = new Map<ShapeReport, Path[]>();
  for (const path of paths) {
    const shape = path.steps[start]?.shape;
    if (shape) groups.set(shape, [...(groups.get(shape) ?? []), path]);
  }
  const firstTexts = [...groups.values()].map((group) => group[0]?.steps[start]?.text);
  const toldApart = (step: Step, index: number): Step => {
    const hasTwin = index === 0 && firstTexts.filter((text) => text === step.text).length > 1;
    return hasTwin ? { ...step, note: step.shape.transition ?? `#${step.shape.id}` } : step;
  };
  return [...groups.values()].map((group) => {
    const steps = group[0]?.steps ?? [];
    let end = start + 1;
    while (end < steps.length && group.every((path) => path.steps[end]?.shape === steps[end]?.shape)) end++;
    const met = group.find((path) => path.steps.length === end)?.met;
    return { steps: steps.slice(start, end).map(toldApart), met, branches: branchesOf(group, end) };
  });
}

/** Keeps the first steps, the last, and the property that is sought. */
function shortened(steps: Step[], sought: string | null): Step[] {
  if (steps.length <= LEADING_STEPS + 2) return steps;
  const isKept = ({ text }: Step, index: number) =>
    index < LEADING_STEPS - 1 || index === steps.length - 1 || text === sought;
  return steps.flatMap((step, index): Step[] => {
    if (isKept(step, index)) return [step];
    const previous = steps[index - 1];
    if (previous && !isKept(previous, index - 1)) return [];
    const skipped = steps.findIndex((later, at) => at > index && isKept(later, at)) - index;
    return [skipped > 1 ? { shape: step.shape, kind: "skipped", text: `${skipped} more` } : step];
  });
}
