// An earlier version of the program, to compare with. Runs are repeatable, so only its text and options are stored.
import { batch } from "@preact/signals";
import type { Before, Report } from "bailout";
import { useEffect, useState } from "preact/hooks";
import { Engine, messageOf } from "../engine/client.ts";
import { pack, unpack } from "./files.ts";
import { before, changeFiles, draftId, keepAsDraft, options } from "./program.ts";
import { result } from "./run.ts";
import { show } from "./view.ts";

const reports = new WeakMap<Before, Report>();
const engine = new Engine();

export function keepAsBefore() {
  if (!result.value) return;
  const kept = pack(result.value.files, options.value);
  reports.set(kept, result.value.report);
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
    engine.call("run", [source, { ...options, files, check: false, profile: true }]).then(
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
