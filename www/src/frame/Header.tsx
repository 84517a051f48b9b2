import { useLayoutEffect, useState } from "preact/hooks";
import { HelpButton } from "../help/Help.tsx";
import { present, presenting, TEXT_STEPS, textSteps } from "../state/layout.ts";
import { embedded } from "../state/program.ts";
import { pending, run, stop } from "../state/run.ts";
import { load, store } from "../state/storage.ts";
import { FileMenu } from "./FileMenu.tsx";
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
        <button type="button" disabled={!pending.value} onClick={stop}>
          Stop
        </button>
        {!embedded && <FileMenu />}
        <OptimizerMenu />
        {embedded ? <FullPageLink /> : <ShareMenu />}
        {!embedded && <PresentButtons />}
        <HelpButton />
        {!embedded && <ThemeButton />}
      </div>
      <div class="status-room">
        <Status />
      </div>
    </header>
  );
}

function PresentButtons() {
  const [on, steps] = [presenting.value, textSteps.value];
  const resize = (label: string, symbol: string, step: number, limit: number) => (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={steps === limit}
      onClick={() => present(true, steps + step)}
    >
      {symbol}
    </button>
  );
  return (
    <>
      <button
        type="button"
        class="present"
        aria-pressed={on}
        title={on ? "Return to the usual size" : "Large text, for a projector"}
        onClick={() => present(!on)}
      >
        Present
      </button>
      {on && resize("Smaller text", "A−", -1, TEXT_STEPS.min)}
      {on && resize("Larger text", "A+", 1, TEXT_STEPS.max)}
    </>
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
