import type { Deopt, Report, ShapeReport } from "bailout";
import { useMemo, useState } from "preact/hooks";
import { LineLink } from "../parts/LineLink.tsx";
import { Listing, type Row } from "../parts/Listing.tsx";
import { Prose } from "../parts/Prose.tsx";
import { inScript, isAt, pinned } from "../state/linking.ts";
import { selection } from "../state/selection.ts";
import { classes } from "../text.ts";
import { MemoryLegend, MemoryPicture } from "./picture/MemoryPicture.tsx";

const MAX_INDENT = 24;

/** The transition tree of hidden classes, and an object of the chosen one. */
export function Shapes({ report }: { report: Report }) {
  const { deopt } = selection.value;
  const [chosen, choose] = useState<number>();
  const rows = useMemo(() => rowsOf(report.shapes, deopt, choose), [report, deopt]);
  const shapeWith = (id: number | null | undefined) => report.shapes.find((shape) => shape.id === id);
  const place = pinned.value;
  const drawable = report.shapes.filter(({ example }) => example.length > 0);
  const shape =
    shapeWith(chosen) ??
    drawable.findLast(({ madeAt }) => isAt(madeAt, place)) ??
    shapeWith(deopt?.actualShape) ??
    drawable.findLast(
      ({ madeAt, name, properties }) =>
        inScript(madeAt) && name !== "Function" && !properties.includes("constructor"),
    ) ??
    drawable.findLast(({ elements }) => elements);
  return (
    <>
      <p class="legend first">
        <Prose
          linked
          text="Objects that got the same properties in the same order share a shape (V8 says map). Adding a property moves an object to a shape further down this tree."
        />
        {rows.length === 0
          ? " This program made no objects of its own."
          : " Pick a shape to see one of its objects."}
      </p>
      {rows.length > 0 && (
        <div class="shapes">
          <Listing label="Shapes" rows={rows} anchor={rows.findIndex(({ id }) => id === shape?.id)} />
          {shape && <Example shape={shape} />}
        </div>
      )}
    </>
  );
}

function Example({ shape: { id, example } }: { shape: ShapeReport }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="document" aria-label="An object in memory" tabIndex={0}>
      <h3>An object of shape #{id} in memory</h3>
      {example[0] ? (
        <>
          <MemoryPicture blocks={example} address={example[0].address} />
          <MemoryLegend />
        </>
      ) : (
        <p>
          No object of this shape was found when the run ended. Objects often only pass through a shape on
          their way to the next, and the memory of those that are no longer used is reused.
        </p>
      )}
    </section>
  );
}

/** The shapes that a guard accepts beside the one that it met. */
export function ShapeComparison({ report, deopt }: { report: Report; deopt: Deopt }) {
  const find = (id: number | null) => report.shapes.find((shape) => shape.id === id);
  const expected = deopt.expectedShapes.flatMap((id) => find(id) ?? []);
  const actual = find(deopt.actualShape);
  if (expected.length === 0) return null;
  const nearest = find(deopt.shapeDifference?.expected ?? null);
  return (
    <div class="shape-cards">
      {expected.map((shape) => (
        <ShapeCard key={shape.id} title="Expected" shape={shape} other={actual} />
      ))}
      {actual ? (
        <ShapeCard title="Actual" shape={actual} other={nearest} />
      ) : (
        <figure class="actual" aria-label="Actual value">
          <figcaption>
            <strong>Actual</strong> value, which is not an object
          </figcaption>
          <code>{deopt.offendingValue}</code>
        </figure>
      )}
    </div>
  );
}

function ShapeCard({ title, shape, other }: { title: string; shape: ShapeReport; other?: ShapeReport }) {
  const part = (text: string, counterpart: string | null | undefined) =>
    other && text !== counterpart ? <mark>{text}</mark> : text;
  const properties = shape.properties.map((name, slot) => [
    slot > 0 && ", ",
    part(name, other?.properties[slot]),
  ]);
  return (
    <figure class={title.toLowerCase()} aria-label={`${title} shape`}>
      <figcaption>
        <strong>{title}</strong> shape #{shape.id}
        {shape.madeAt && ", made at "}
        {shape.madeAt && <LineLink range={shape.madeAt} />}
      </figcaption>
      <code>
        {part(shape.name, other?.name)}{" "}
        {shape.elements && properties.length === 0 ? "with " : ["{", properties, "} "]}
        {shape.elements && part(shape.elements, other?.elements)}
        {shape.dictionary && <mark>dictionary mode</mark>} {shape.deprecated && <mark>deprecated</mark>}
      </code>
    </figure>
  );
}

function rowsOf(shapes: ShapeReport[], deopt: Deopt | undefined, choose: (id: number) => void) {
  const ids = new Set(shapes.map(({ id }) => id));
  const children = new Map<number | null, ShapeReport[]>();
  for (const shape of shapes) {
    const parent = shape.parent !== null && ids.has(shape.parent) ? shape.parent : null;
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(shape);
  }
  const below = (parent: number | null, depth: number) =>
    (children.get(parent) ?? []).map((shape) => ({ shape, depth })).reverse();

  const rows: (Row & { id: number })[] = [];
  const pending = below(null, 0);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { shape, depth } = next;
    const role =
      deopt?.actualShape === shape.id ? "actual" : deopt?.expectedShapes.includes(shape.id) && "expected";
    rows.push({
      id: shape.id,
      onSelect: () => choose(shape.id),
      range: shape.madeAt,
      className: classes(depth === 0 && "label"),
      render: () => (
        <>
          <span>
            {depth > 0 && `${"  ".repeat(Math.min(depth, MAX_INDENT) - 1)}└ `}#{shape.id} {shape.name}{" "}
            {`{${shape.properties.join(", ")}}`} {shape.elements} {shape.dictionary && "dictionary mode"}
          </span>
          {shape.deprecated && <span class="comment">(deprecated)</span>}
          {role && (
            <span class="resume">
              ← {role} at deopt #{deopt?.point}
            </span>
          )}
          {shape.transition && <span class="comment">{shape.transition}</span>}
        </>
      ),
    });
    for (const child of below(shape.id, depth + 1)) pending.push(child);
  }
  return rows;
}
