// Checks what a report says about its deopts. It shares no code with the engine: conditions are tested on the
// printed values by JavaScript's own arithmetic, shapes are read off the disassembly, and counts off the lists.
import { checkCounts, checkStatuses } from "./counts.mjs";
import { checkFailure, checkRemedy } from "./failures.mjs";
import { checkRowNames } from "./rows.mjs";
import { checkAcceptedShapes, checkShapes } from "./shapes.mjs";

/** One line for each false statement in a report that was made with the `asm` listing. */
export function falsehoods(report, source) {
  const found = [];
  const about = (subject) => (holds, complaint) => holds || found.push(`${complaint}, in ${subject}`);
  for (const compilation of report.compilations) {
    checkAcceptedShapes(report, compilation, about(`compilation ${compilation.id}`));
  }
  for (const [index, deopt] of report.deopts.entries()) {
    const point = report.compilations[deopt.compilation].points[deopt.point];
    const expect = about(`deopt ${index} on line ${deopt.line}: "${deopt.explanation}"`);
    checkRowNames(report, deopt, point, source, expect);
    if (deopt.forced) continue;
    checkCounts(report, deopt, expect);
    if (deopt.kind === "lazy") continue;
    checkFailure(deopt, point, expect);
    checkShapes(report, deopt, point, expect);
    checkRemedy(report, deopt, point, expect);
  }
  checkStatuses(report, about("the list of functions"));
  return found;
}
