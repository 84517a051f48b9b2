import { openSearchPanel } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { batch } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SourceFile } from "../state/files.ts";
import { bringIntoSight } from "../state/layout.ts";
import { chosenFile, editorRequest, hovered, pinned } from "../state/linking.ts";
import { shownFile, shownIndex, sourcePlace } from "../state/places.ts";
import { embedded, files } from "../state/program.ts";
import { result } from "../state/run.ts";
import { currentTab, marking } from "../state/selection.ts";
import { updateFile } from "../state/tabs.ts";
import { letRunChooseTab, selectPoint, view } from "../state/view.ts";
import { marksOf, offsetOf, reportMarks, setLight, setMarks, siteAt } from "./marks.ts";
import { editorFor, plainEditor } from "./setup.ts";

export function Editor() {
  const parent = useRef<HTMLDivElement>(null);
  const [editor] = useState(() => new EditorView());
  useLayoutEffect(() => {
    parent.current?.append(editor.dom);
    return () => editor.destroy();
  }, [editor]);

  const [file, index] = [shownFile.value, shownIndex.value];
  useFile(editor, file);

  const [ran, detail] = [result.value, marking.value];
  useLayoutEffect(() => {
    if (ran && !ran.files.includes(file) && !file.generated) return;
    editor.dispatch({ effects: setMarks.of(marksOf(editor.state.doc, index, ran?.report, detail)) });
  }, [editor, file.id, index, ran, detail]);

  const pointedAt = hovered.value ?? pinned.value;
  const lit = pointedAt?.file === index ? pointedAt : undefined;
  useLayoutEffect(() => editor.dispatch({ effects: setLight.of(lit) }), [editor, file.id, lit]);

  const line = sourcePlace.value?.file === index ? sourcePlace.value.line : undefined;
  useLayoutEffect(() => {
    if (line !== undefined && !editor.hasFocus) reveal(editor, line);
  }, [editor, file.id, line]);

  useRequests(editor);

  return <div class="editor" ref={parent} />;
}

function useRequests(editor: EditorView) {
  const request = editorRequest.value;
  useLayoutEffect(() => {
    if (!request) return;
    if ("find" in request) return void openSearchPanel(editor);
    const { line, column } = request.caretAt;
    const anchor = offsetOf(editor.state.doc, line, column);
    editor.dispatch({ selection: { anchor } });
    bringIntoSight("source");
    // By then a pane that was folded is back.
    const frame = requestAnimationFrame(() => {
      reveal(editor, line);
      if (!embedded) editor.dispatch({ effects: EditorView.scrollIntoView(anchor, { yMargin: 40 }) });
      if (request.focus) editor.focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [editor, request]);
}

/** Each file has a state of its own, so that undo does not lead into another, and keeps it while out of sight. */
function useFile(editor: EditorView, file: SourceFile) {
  const [hidden] = useState(() => new Map<number, { state: EditorState; scrollTop: number }>());
  useLayoutEffect(() => {
    const { state, scrollTop = 0 } = hidden.get(file.id) ?? {};
    editor.setState(state ?? EditorState.create({ doc: file.text, extensions }));
    editor.scrollDOM.scrollTop = scrollTop;
    return () => {
      hidden.set(file.id, { state: editor.state, scrollTop: editor.scrollDOM.scrollTop });
      const alive = new Set(files.peek().map(({ id }) => id));
      for (const id of hidden.keys()) if (!alive.has(id)) hidden.delete(id);
    };
  }, [editor, file.id]);

  const isMain = file.id === files.value[0].id;
  useLayoutEffect(() => {
    editor.dispatch({ effects: forFile.reconfigure(editorFor(file, isMain)) });
  }, [editor, file.id, file.name, isMain]);
}

const forFile = new Compartment();
const extensions = [
  plainEditor,
  forFile.of([]),
  reportMarks,
  EditorView.updateListener.of(onUpdate),
  EditorView.domEventHandlers({
    mousemove(event, editor) {
      const line = editor.state.doc.lineAt(editor.posAtCoords(event, false)).number;
      const file = shownIndex.value;
      if (hovered.value?.line !== line || hovered.value.file !== file) hovered.value = { file, line };
    },
    mouseleave() {
      hovered.value = undefined;
    },
    // Whoever uses Tab here is told how to leave.
    keyup({ key }, editor) {
      if (key === "Tab") editor.dom.parentElement?.toggleAttribute("data-tabbed", true);
    },
    blur(_event, editor) {
      editor.dom.parentElement?.removeAttribute("data-tabbed");
    },
    // The page opens a dropped file; the editor would paste it.
    drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0,
  }),
];

function onEdit({ changes, state }: ViewUpdate) {
  batch(() => {
    changes.iterChangedRanges((from, to) => from === 0 && to === changes.length && letRunChooseTab());
    updateFile(shownFile.value, { text: state.doc.toString() });
  });
}

function onUpdate(update: ViewUpdate) {
  const { docChanged, transactions, state, view: editor } = update;
  if (docChanged) return onEdit(update);
  if (!transactions.some((transaction) => transaction.isUserEvent("select"))) return;
  const { head } = state.selection.main;
  const site = siteAt(editor, head);
  batch(() => {
    chosenFile.value = shownFile.value.id;
    pinned.value = { file: shownIndex.value, line: state.doc.lineAt(head).number };
    const absorbed = ["compare", "findings"].includes(currentTab.value) || view.value.step !== undefined;
    const upToDate = result.value?.files === files.value;
    if (site && upToDate && !absorbed) selectPoint(site.compilation, site.point.id);
  });
}

/** Scrolls the editor alone. CodeMirror's own way would also scroll the page, and a page that embeds it. */
function reveal(editor: EditorView, line: number) {
  const { top, bottom } = editor.lineBlockAt(offsetOf(editor.state.doc, line, 1));
  const { scrollTop, clientHeight } = editor.scrollDOM;
  if (top >= scrollTop && bottom <= scrollTop + clientHeight) return;
  const scroll = () => {
    editor.scrollDOM.scrollTop =
      editor.lineBlockAt(offsetOf(editor.state.doc, line, 1)).top - clientHeight / 3;
  };
  scroll();
  // The heights of lines that were out of sight are guesses until they have been drawn.
  requestAnimationFrame(() => requestAnimationFrame(scroll));
}
