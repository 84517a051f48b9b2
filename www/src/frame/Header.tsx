import { useLayoutEffect, useState } from "preact/hooks";
import { embedded } from "../state/program.ts";
import { busy, run, stop } from "../state/run.ts";
import { load, store } from "../state/storage.ts";
import { OptimizerMenu } from "./OptimizerMenu.tsx";
import { ProgramPicker } from "./ProgramPicker.tsx";
import { FullPageLink, ShareMenu } from "./ShareMenu.tsx";
import { Status } from "./Status.tsx";

export function Header() {
  return (
    <header>
      <h1>Bailout</h1>
      {!embedded && <ProgramPicker />}
      <div class="actions">
        <button type="button" class="primary" title="Run again (Ctrl+Enter)" onClick={run}>
          Run
        </button>
        <button type="button" disabled={!busy.value} onClick={stop}>
          Stop
        </button>
        <OptimizerMenu />
        {embedded ? <FullPageLink /> : <ShareMenu />}
        {!embedded && <ThemeButton />}
      </div>
      <Status />
    </header>
  );
}

function ThemeButton() {
  const [chosen, choose] = useState(() => load("theme"));
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  useLayoutEffect(() => {
    if (chosen) document.documentElement.dataset.theme = String(chosen);
  }, [chosen]);
  const other = dark ? "light" : "dark";
  const onClick = () => {
    store("theme", other);
    choose(other);
  };
  const label = `Use the ${other} theme`;
  return (
    <button type="button" class="theme" aria-label={label} title={label} onClick={onClick}>
      <span />
    </button>
  );
}
