import type { SourceRange } from "bailout";
import { filesOfRun } from "../state/places.ts";

const MAX_QUOTED = 28;

/** The start of a range's text, for where the source may be out of sight. Empty inside a built-in. */
export function quote({ file, line, column, endLine, endColumn }: SourceRange): string {
  const lines = filesOfRun.value[file ?? -1]?.text.replace(/^\ufeff/, "").split(/\r\n?|\n/, line) ?? [];
  const text = lines[line - 1]?.slice(column - 1, endLine === line ? endColumn - 1 : undefined) ?? "";
  return text.length > MAX_QUOTED || (text && endLine > line) ? `${text.slice(0, MAX_QUOTED)}…` : text;
}
