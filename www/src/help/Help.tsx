import { useEffect, useState } from "preact/hooks";
import { Choice } from "../parts/Choice.tsx";
import { Dialog } from "../parts/Dialog.tsx";
import { Prose } from "../parts/Prose.tsx";
import { HELP_PAGES, help } from "../state/help.ts";
import { Glossary } from "./Glossary.tsx";
import { DIFFERENCES, KEYS } from "./pages.ts";

export function HelpButton() {
  const open = () => {
    help.value = { page: "glossary" };
  };
  return (
    <button type="button" aria-haspopup="dialog" onClick={open}>
      Help
    </button>
  );
}

export function Help() {
  const [search, setSearch] = useState("");
  const shown = help.value;
  // The entry that a link asks for must not be filtered out.
  useEffect(() => setSearch(""), [shown]);
  if (!shown) return null;
  const turnTo = (page?: keyof typeof HELP_PAGES) => {
    help.value = page && { page };
  };
  const controls = (
    <>
      <Choice label="Page of Help" choices={HELP_PAGES} value={shown.page} onChange={turnTo} />
      {shown.page === "glossary" && (
        <input
          type="search"
          aria-label="Search the glossary"
          placeholder="Search"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
      )}
    </>
  );
  return (
    <Dialog title="Help" controls={controls} onClose={() => turnTo()}>
      {shown.page === "glossary" && <Glossary search={search} wanted={search ? undefined : shown.entry} />}
      {shown.page === "keys" && <Keys />}
      {shown.page === "v8" && <Differences />}
    </Dialog>
  );
}

function Keys() {
  return (
    <>
      <p>On a Mac, press ⌘ for Ctrl.</p>
      {Object.entries(KEYS).map(([where, keys]) => (
        <table key={where} class="keys">
          <caption>{where}</caption>
          <tbody>
            {Object.entries(keys).map(([key, does]) => (
              <tr key={key}>
                <th scope="row">
                  <kbd>{key}</kbd>
                </th>
                <td>{does}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </>
  );
}

function Differences() {
  return (
    <>
      <p>
        <Prose
          linked
          text="Bailout is modelled on V8, and deoptimizes for the same reasons under the same names. It is a separate and much smaller engine, and these are the differences that you are most likely to meet."
        />
      </p>
      <dl class="entries">
        {Object.entries(DIFFERENCES).map(([topic, text]) => (
          <div key={topic}>
            <dt>{topic}</dt>
            <dd>
              <Prose linked text={text} />
            </dd>
          </div>
        ))}
      </dl>
      <p>
        <a href="bailout-and-v8.html" target="_blank" rel="noreferrer">
          Every known difference, and how often the two engines agree ↗
        </a>
      </p>
    </>
  );
}
