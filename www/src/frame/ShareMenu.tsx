import { useEffect, useState } from "preact/hooks";
import { ask, messageOf } from "../engine/client.ts";
import { CopyButton, copy } from "../parts/CopyButton.tsx";
import { Menu } from "../parts/Menu.tsx";
import { lessonToLink } from "../state/courses.ts";
import { pack } from "../state/files.ts";
import { positionsOf, withPosition } from "../state/positions.ts";
import { before, currentView, files, note, options, setNote } from "../state/program.ts";
import { result } from "../state/run.ts";
import { currentTab, selection } from "../state/selection.ts";
import { NO_SELECTION, view } from "../state/view.ts";
import { sentence } from "../text.ts";

export function ShareMenu() {
  const [fragment, setFragment] = useState("");
  const [status, setStatus] = useState("");
  const update = async (copying: boolean) => {
    try {
      const encoded = await currentFragment();
      setFragment(encoded);
      if (!copying) return setStatus("The link has changed; copy it again.");
      setStatus(
        (await copy(address("", encoded))) ? "✓ Link copied." : "Copy the link from the field below.",
      );
    } catch (error) {
      setFragment("");
      setStatus(sentence(messageOf(error)));
    }
  };
  const link = fragment && address("", fragment);
  const frame = `<iframe src="${address("?embed", fragment)}" title="Bailout" width="100%" height="560" allow="clipboard-write"></iframe>`;

  return (
    <Menu label="Share" title="Share" onOpen={() => update(true)}>
      <div class="share">
        <p role="status">
          <strong>{status}</strong>
        </p>
        <p class="muted">
          It holds every file, the settings and what you have selected. Nothing is uploaded.
        </p>
        {fragment && <Copyable label="Link" text={link} />}
        <label>
          Your note, shown above the source
          <textarea
            rows={3}
            value={note.value}
            placeholder="What should the reader look at? Markdown works."
            onInput={({ currentTarget }) => {
              setNote(currentTarget.value);
              update(false);
            }}
          />
        </label>
        {fragment && <Copyable label="Embed in a page" text={frame} />}
      </div>
    </Menu>
  );
}

/** Leads from an embedded view to the whole playground, with any edits. */
export function FullPageLink() {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    currentFragment().then(setFragment, () => setFragment(location.hash));
  }, [files.value, options.value, view.value, result.value]);
  return (
    <a class="button" href={address("", fragment)} target="_blank" rel="noreferrer">
      Open ↗
    </a>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <div class="copyable">
      <label>
        {label}
        <input readOnly value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      <CopyButton label="Copy" text={() => text} />
    </div>
  );
}

function currentFragment(): Promise<string> {
  const { compilation, point } = selection.value;
  const ran = result.value?.files === files.value ? result.value.report : undefined;
  // Without a report there is no telling what ids stand for, and the findings need none.
  const ids =
    ran && currentTab.value !== "findings"
      ? { compilation: compilation?.id, point: point?.id }
      : NO_SELECTION;
  const selected = { ...currentView(), tab: currentTab.value, ...ids };
  const shown = Object.entries({ ...selected, at: ran && positionsOf(ran, selected) });
  const force = options.value.force?.map((guard) => withPosition(ran, guard));
  const program = pack(files.value, force ? { ...options.value, force } : options.value);
  return ask("encodePermalink", {
    ...program,
    options: Object.keys(program.options).length > 0 ? program.options : undefined,
    view: Object.fromEntries(shown.filter(([, value]) => value !== undefined)),
    note: note.value || undefined,
    lesson: lessonToLink(),
    before: before.value,
  });
}

function address(query: string, fragment: string): string {
  return new URL(location.pathname + query + fragment, location.href).href;
}
