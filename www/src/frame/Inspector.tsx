import type { Report } from "bailout";
import { useLayoutEffect } from "preact/hooks";
import { loading } from "../engine/loading.ts";
import { Prose } from "../parts/Prose.tsx";
import { explained } from "../state/glossary.ts";
import { hovered } from "../state/linking.ts";
import { busy, hasListings, phase, report, stepping } from "../state/run.ts";
import { currentTab, selection } from "../state/selection.ts";
import { show, TABS } from "../state/view.ts";
import { sentence } from "../text.ts";
import { AgainstV8 } from "../views/AgainstV8.tsx";
import { Assembly } from "../views/Assembly.tsx";
import { Bytecode } from "../views/Bytecode.tsx";
import { Compare } from "../views/Compare.tsx";
import { DeoptTable } from "../views/DeoptTable.tsx";
import { Findings } from "../views/findings/Findings.tsx";
import { Graph } from "../views/graph/Graph.tsx";
import { Invalidated } from "../views/Invalidated.tsx";
import { Ir } from "../views/Ir.tsx";
import { NothingOptimized } from "../views/NothingOptimized.tsx";
import { CompilationPicker, type Shown } from "../views/pickers.tsx";
import { Shapes } from "../views/Shapes.tsx";
import { Stepper, StopStepping } from "../views/stepper/Stepper.tsx";
import { arrowKeys } from "./arrow-keys.ts";

type Tab = keyof typeof TABS;
const tabs = Object.keys(TABS) as Tab[];

export function Inspector() {
  const current = currentTab.value;
  // An element that is removed under the pointer never hears that the pointer has left.
  useLayoutEffect(() => {
    explained.value = undefined;
    hovered.value = undefined;
  }, [current]);
  return (
    <section class="card inspector" aria-label="Inspector">
      <div role="tablist" aria-label="Views" onKeyDown={arrowKeys(tabs, current, (tab) => show({ tab }))}>
        {tabs.map((tab) => (
          <button
            key={tab}
            id={`tab-${tab}`}
            type="button"
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => show({ tab })}
          >
            {TABS[tab]}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={`tab-${current}`}>
        {report.value ? <Panel tab={current} report={report.value} /> : <NoReport />}
      </div>
      <Explanation />
    </section>
  );
}

function Panel({ tab, report }: { tab: Tab; report: Report }) {
  const { compilation, point, deopt, invalidation } = selection.value;
  if (report.status === "refused" && report.functions.length === 0) {
    return <Message title="Nothing ran" text={report.error?.message ?? ""} />;
  }
  if (tab === "findings") return <Findings report={report} />;
  if (tab === "bytecode") return hasListings.value ? <Bytecode report={report} /> : <NoReport />;
  if (tab === "shapes") return <Shapes report={report} />;
  if (tab === "v8") return <AgainstV8 report={report} />;
  if (!compilation) return <NothingOptimized report={report} />;
  if (tab === "table" && point && deopt && stepping.value !== undefined) {
    const { trace } = report;
    if (trace?.deopt !== stepping.value || report.deopts[trace.deopt] !== deopt) return <NoTrace />;
    return <Stepper report={report} compilation={compilation} trace={trace} point={point} deopt={deopt} />;
  }
  if (tab === "table" && invalidation) return <Invalidated {...{ report, compilation, invalidation }} />;
  if (tab === "table") return <DeoptTable report={report} compilation={compilation} />;
  if (compilation.asm.length === 0) return <LeftOut report={report} compilation={compilation} />;
  if (tab === "x86") return <Assembly report={report} compilation={compilation} />;
  if (!hasListings.value) return <NoReport />;
  if (compilation.passes.length === 0) return <LeftOut report={report} compilation={compilation} />;
  const View = { ir: Ir, graph: Graph, compare: Compare }[tab];
  return <View report={report} compilation={compilation} />;
}

function LeftOut(shown: Shown) {
  return (
    <div class="document">
      <CompilationPicker {...shown} />
      <p>This run compiled so much that the report has no room for this listing.</p>
    </div>
  );
}

function NoTrace() {
  return (
    <div class="document">
      <p>
        {busy.value
          ? "Running the program again, up to this deopt…"
          : "This deopt could not be recorded: the run ended before it came again."}
      </p>
      <StopStepping />
    </div>
  );
}

function NoReport() {
  const now = phase.value;
  if (now.kind === "crashed") {
    const advice =
      "That is a fault in Bailout, not in your program. Your source is kept, and the next edit runs as usual.";
    return <Message title="The engine crashed" text={`${sentence(now.message)} ${advice}`} />;
  }
  if (now.kind === "stopped") {
    const text =
      "The run was stopped before it had reported this. Edit the program or press Run. A run that reaches the time limit, which the Optimizer menu sets, has all its tables.";
    return <Message title="Stopped" text={text} />;
  }
  if (loading.value !== undefined) {
    return (
      <Message title="Loading the engine…" text="You can edit meanwhile. The program runs when it is here." />
    );
  }
  return <Message title="Running…" text="The tables appear when the program ends." />;
}

function Message({ title, text }: { title: string; text: string }) {
  return (
    <div class="document">
      <h2 class="headline">{title}</h2>
      <p>
        <Prose text={text} />
      </p>
    </div>
  );
}

function Explanation() {
  const term = explained.value;
  return (
    <p class="explanation" aria-live="polite">
      {term ? (
        <Prose text={`**${term.name}** ${term.explanation}`} />
      ) : (
        "Point at a type, a reason or an instruction, and this line explains it."
      )}
    </p>
  );
}
