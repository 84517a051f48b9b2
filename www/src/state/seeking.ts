// Once a link or a draft has run, finds the guards that it names, or says that it cannot.
import { batch, effect, signal, untracked } from "@preact/signals";
import type { GuardPosition, Report } from "bailout";
import type { Files } from "./files.ts";
import {
  guardAt,
  guardsHintedAt,
  guardWithIds,
  type ViewPositions,
  viewAt,
  withPosition,
} from "./positions.ts";
import { files, options, warning } from "./program.ts";
import { phase, result } from "./run.ts";
import { fieldsOf } from "./storage.ts";
import { show, view } from "./view.ts";

const sought = signal<{ files: Files; at?: ViewPositions } | undefined>(undefined);

/** For the program that has just been opened with this view. */
export function seek(savedView?: unknown) {
  const { at } = fieldsOf(savedView);
  sought.value = { files: files.value, at: at ? fieldsOf(at) : undefined };
}

export function seekAfterRuns() {
  effect(() => {
    const [wanted, ran] = [sought.value, result.value];
    if (!wanted || wanted.files !== ran?.files || phase.value.kind === "running") return;
    // A run that was stopped may not have reached the guard.
    if (ran.interim) return;
    sought.value = undefined;
    untracked(() =>
      batch(() => {
        const ofSelection = wanted.at
          ? selectByPosition(ran.report, wanted.at)
          : checkOldSelection(ran.report);
        const problem = findForcedGuards(ran.report) ?? ofSelection;
        if (problem) warning.value = problem;
      }),
    );
  });
}

function selectByPosition(report: Report, at: ViewPositions): string | undefined {
  const found = viewAt(report, at);
  show(found);
  if (at.point && found.point === undefined)
    return `This link points at ${describe(at.point)}, but today's Bailout does not make that guard for this program.`;
}

function checkOldSelection(report: Report): string | undefined {
  if (view.value.point === undefined) return undefined;
  const named = guardWithIds(report, view.value);
  const hinted = guardsHintedAt(report, view.value);
  const agrees = hinted.some(({ point }) => point === named?.point);
  if (agrees && hinted.length === 1) return undefined;
  if (!agrees && hinted[0]) show({ compilation: hinted[0].compilation.id, point: hinted[0].point.id });
  return "This link names its guard only by a number, and those numbers change between releases of Bailout. The program is whole, but its author may have meant another guard than the one that is selected.";
}

/** The engine finds them by position. The views go by ids, so those are brought up to date. */
function findForcedGuards(report: Report): string | undefined {
  let problem: string | undefined;
  const saved = options.value.force ?? [];
  const force = saved.flatMap((forced) => {
    const { at } = forced;
    const guard = at && guardAt(report, at);
    if (!at)
      problem =
        "This program forces a guard to fail, and names it only by a number. Those numbers change between releases of Bailout, so its author may have meant another guard.";
    else if (!guard)
      problem = `This program was to force ${describe(at)}, but today's Bailout does not make that guard. Nothing is forced.`;
    if (!guard) return at ? [] : [forced];
    return [withPosition(report, { compilation: guard.compilation.id, point: guard.point.id, at })];
  });
  if (JSON.stringify(force) !== JSON.stringify(saved)) {
    const { force: _, ...others } = options.value;
    options.value = force.length > 0 ? { ...others, force } : others;
  }
  return problem;
}

function describe({ reason, range }: GuardPosition): string {
  return `the guard "${reason}" on line ${fieldsOf(range).line}`;
}
