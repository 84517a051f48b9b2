import { EditorState } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { batch } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hovered, pinned } from "../state/linking.ts";
import { edit, origin, source } from "../state/program.ts";
import { result } from "../state/run.ts";
import { focusedPlace, selection } from "../state/selection.ts";
import { selectPoint, view } from "../state/view.ts";
import { marksOf, offsetOf, reportMarks, setLight, setMarks, siteAt } from "./marks.ts";
import { plainEditor } from "./setup.ts";

export function Editor() {
  const parent = useRef<HTMLDivElement>(null);
  const [editor] = useState(() => new EditorView());
  useLayoutEffect(() => {
    parent.current?.append(editor.dom);
    return () => editor.destroy();
  }, [editor]);

  // Each program gets a new state, so that undo does not lead back into another.
  const opened = origin.value;
  useLayoutEffect(() => {
    editor.setState(EditorState.create({ doc: source.peek(), extensions }));
    editor.scrollDOM.scrollTop = 0;
  }, [editor, opened]);

  const [ran, selected] = [result.value, selection.value];
  useLayoutEffect(() => {
    if (ran && ran.source !== source.peek()) return;
    editor.dispatch({ effects: setMarks.of(marksOf(editor.state.doc, ran?.report, selected)) });
  }, [editor, ran, selected]);

  const lit = hovered.value ?? pinned.value;
  useLayoutEffect(() => editor.dispatch({ effects: setLight.of(lit) }), [editor, lit]);

  const line = focusedPlace.value?.line;
  useLayoutEffect(() => {
    if (line !== undefined && !editor.hasFocus) reveal(editor, line);
  }, [editor, line]);

  return <div class="editor" ref={parent} />;
}

const extensions = [
  plainEditor,
  reportMarks,
  EditorView.updateListener.of(onUpdate),
  EditorView.domEventHandlers({
    mousemove(event, editor) {
      const line = editor.state.doc.lineAt(editor.posAtCoords(event, false)).number;
      if (hovered.value?.line !== line) hovered.value = { line };
    },
    mouseleave() {
      hovered.value = undefined;
    },
    // The page opens a dropped file; the editor would paste it.
    drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0,
  }),
];

function onUpdate({ docChanged, transactions, state, view: editor }: ViewUpdate) {
  if (docChanged) return edit(state.doc.toString());
  if (!transactions.some((transaction) => transaction.isUserEvent("select"))) return;
  const { head } = state.selection.main;
  const site = siteAt(editor, head);
  batch(() => {
    pinned.value = { line: state.doc.lineAt(head).number };
    const absorbed = view.value.tab === "compare" || view.value.step !== undefined;
    const upToDate = result.value?.source === source.value;
    if (site && upToDate && !absorbed) selectPoint(site.compilation, site.point.id);
  });
}

/** Scrolls the editor alone. CodeMirror's own way would also scroll the page, and a page that embeds it. */
function reveal(editor: EditorView, line: number) {
  const { top, bottom } = editor.lineBlockAt(offsetOf(editor.state.doc, line, 1));
  const { scrollTop, clientHeight } = editor.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight)
    editor.scrollDOM.scrollTop = top - clientHeight / 3;
}
