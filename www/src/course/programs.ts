import type { LessonFile } from "./format.ts";

/** What "Try it" or "Show a solution" does to a lesson. */
export function changeOf(lesson: LessonFile) {
  return lesson.experiment ?? lesson.exercise?.solution;
}

/** The lesson's program as it opens, or after its experiment. One about cost is shown beside the original. */
export function programOf(lesson: LessonFile, experiment = false) {
  const change = experiment ? changeOf(lesson) : undefined;
  const view: { tab?: unknown } | undefined = change?.view ?? lesson.view;
  const before = change && view?.tab === "findings" ? changed(lesson, undefined) : undefined;
  return { ...changed(lesson, change), view, before };
}

export function sourcesOf({ source, files = {} }: ReturnType<typeof changed>): string[] {
  return [source, ...Object.values(files)];
}

function changed(lesson: LessonFile, change: ReturnType<typeof changeOf>) {
  const edited = (text: string) =>
    change?.replace ? text.replace(change.replace, () => change.with ?? "") : text;
  const files = Object.entries(lesson.files ?? {}).map(([path, text]) => [path, edited(text)] as const);
  const options = change?.options ?? lesson.options;
  return {
    source: change?.program ?? edited(lesson.program),
    ...(files.length > 0 && { files: Object.fromEntries(files) }),
    options: files.length > 0 ? { main: "main.js", ...options } : options,
  };
}
