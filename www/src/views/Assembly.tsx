import type { AsmLine, Compilation, Point } from "bailout";
import { useMemo } from "preact/hooks";
import { Listing, type Row } from "../parts/Listing.tsx";
import { firstTerm } from "../state/glossary.ts";
import { pinned } from "../state/linking.ts";
import { saveFile } from "../state/saving.ts";
import { selection } from "../state/selection.ts";
import { selectPoint } from "../state/view.ts";
import { classes, count, hexOffset, spacedBytes, times, withCommas } from "../text.ts";
import { FollowPlace } from "./following.tsx";
import { LiveRangesButton, useLiveRanges } from "./LiveRanges.tsx";
import { CompilationPicker, type Shown } from "./pickers.tsx";

export function Assembly({ report, compilation }: Shown) {
  const rows = useMemo(() => rowsOf(compilation), [compilation]);
  const ran = useMemo(() => compilation.asm.reduce((sum, line) => sum + (line.count ?? 0), 0), [compilation]);
  const { legend, ...listing } = useLiveRanges(compilation, rows);
  const { point } = selection.value;
  const guard = rows.findIndex((row) => row.point === point?.id);
  return (
    <>
      <div class="toolbar">
        <CompilationPicker report={report} compilation={compilation} />
        <LiveRangesButton />
        <span class="muted">
          {count(compilation.code.length / 2, "byte")}
          {report.profile && `, ${count(ran, "instruction")} ran`}
        </span>
        <button
          type="button"
          title="Read it with: objdump -D -b binary -m i386 -M intel FILE"
          onClick={() => download(compilation)}
        >
          Download the bytes
        </button>
      </div>
      {legend}
      <FollowPlace report={report} compilation={compilation} />
      <Listing label="x86 instructions" {...listing} anchor={pinned.value || !point ? undefined : guard} />
    </>
  );
}

export function Instruction({ line }: { line: AsmLine }) {
  const [mnemonic, ...operands] = line.text.split(/ +/);
  return (
    <>
      <span class="pc">{hexOffset(line.pc)}</span>
      <span class="bytes">{spacedBytes(line.bytes)}</span>
      <span class="instruction">
        {mnemonic?.padEnd(4)} {operands.join(" ")}
      </span>
      {line.comment && (
        <span class="comment" title={line.comment}>
          ; {line.comment}
        </span>
      )}
    </>
  );
}

/** How often an instruction ran, against the one that ran most. */
function Runs({ runs, most }: { runs: number | null; most: number }) {
  if (runs === null) return null;
  const style = {
    "--share": `${(100 * runs) / Math.max(most, 1)}%`,
    width: `${withCommas(most).length + 1}ch`,
  };
  return (
    <span class="runs heat" style={style} title={runs > 0 ? `It ran ${times(runs)}` : "It never ran"}>
      {runs > 0 && `${withCommas(runs)}×`}
    </span>
  );
}

/** The index of a point's guard or call. A lazy point's pc is the return address, just past the call. */
export function instructionOf({ asm }: Compilation, point: Point): number {
  return asm.findLastIndex(({ pc }) => (point.kind === "eager" ? pc <= point.pc : pc < point.pc));
}

function rowsOf({ id, asm, points, safepoints }: Compilation): (Row & { point?: number })[] {
  const safepointAt = new Map(safepoints.map(({ pc, tagged }) => [pc, tagged]));
  const most = asm.reduce((most, line) => Math.max(most, line.count ?? 0), 0);
  return asm.flatMap((line) => {
    const point = points[line.point ?? -1];
    const rows: (Row & { point?: number; line?: AsmLine })[] = [];
    if (line.label) rows.push({ className: "label", render: () => `${line.label}:` });
    rows.push({
      line,
      range: line.range,
      point: point?.id,
      className: classes(point?.kind === "eager" && "exit", point && point.fired > 0 && "guard"),
      term: () => firstTerm("mnemonic", line.text),
      onSelect: point && (() => selectPoint(id, point.id)),
      render: () => [
        <Runs key="runs" runs={line.count} most={most} />,
        <Instruction key="text" line={line} />,
      ],
    });
    const tagged = safepointAt.get(line.pc + line.bytes.length / 2);
    if (tagged) {
      const text = `safepoint: ${tagged.length > 0 ? `the collector scans ${tagged.join(", ")}` : "no tagged value is live"}`;
      rows.push({ className: "safepoint", render: () => <span class="comment">↳ {text}</span> });
    }
    return rows;
  });
}

function download({ function: name, id, code }: Compilation) {
  const bytes = Uint8Array.from(code.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16));
  saveFile(`${name}-${id}.bin`, bytes);
}
