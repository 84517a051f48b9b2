// An earlier version of the program, to compare with. Runs are repeatable, so only its text and options are stored.
import { batch, computed } from "@preact/signals";
import type { Before, Report } from "bailout";
import { useEffect, useState } from "preact/hooks";
import { Engine, messageOf } from "../engine/client.ts";
import { pack, unpack } from "./files.ts";
import { before, changeFiles, draftId, files, keepAsDraft, options } from "./program.ts";
import { phase, result } from "./run.ts";
import { show } from "./view.ts";

const reports = new WeakMap<Before, Report>();
const engine = new Engine();

/** Whether the report is of the program as it now stands, and of all of its run. */
export const isReportFinal = computed(
  () => result.value?.files === files.value && !result.value.interim && phase.value.kind !== "running",
);

export function keepAsBefore() {
  const { v8Run: _, ...settings } = options.value;
  const kept = pack(files.value, settings);
  if (result.value && isReportFinal.value) reports.set(kept, result.value.report);
  setBefore(kept);
}

export function forgetBefore() {
  setBefore(undefined);
}

/** Brings the earlier version back into the editor, and keeps the present one in its place. */
export function swapWithBefore() {
  if (!before.value) return;
  const [earlierFiles, earlierOptions] = unpack(before.value);
  batch(() => {
    keepAsBefore();
    changeFiles(earlierFiles, undefined);
    options.value = earlierOptions;
    keepAsDraft();
  });
}

function setBefore(program: Before | undefined) {
  batch(() => {
    before.value = program;
    show({ tab: "findings" });
    if (draftId.value) keepAsDraft();
  });
}

/** Runs the program if it came from a link or a draft. */
export function useReportOf(program: Before): { report?: Report; failure?: string } {
  const [outcome, setOutcome] = useState<{ program?: Before; failure?: string }>({});
  useEffect(() => {
    if (reports.has(program)) return;
    const { source, files, options } = pack(...unpack(program));
    engine.run(source, { ...options, files, check: false, profile: true }).then(
      (report) => {
        reports.set(program, report);
        setOutcome({ program });
      },
      (error) => setOutcome({ program, failure: messageOf(error) }),
    );
    return () => engine.stop();
  }, [program]);
  return { report: reports.get(program), failure: outcome.program === program ? outcome.failure : undefined };
}
