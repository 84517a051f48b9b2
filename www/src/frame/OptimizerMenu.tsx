import { limits } from "virtual:engine-facts";
import type { Bug, Optimization, Term, Tier } from "bailout";
import { Menu } from "../parts/Menu.tsx";
import { termsOf } from "../state/glossary.ts";
import { options, setOptions } from "../state/program.ts";

export function OptimizerMenu() {
  const {
    tier = "auto",
    disable = [],
    bugs = [],
    check = true,
    profile = true,
    gcStress = false,
  } = options.value;
  // That a program is a module, and what V8 did with it, are no settings of the optimizer.
  const { module: _module, v8Run: _v8Run, ...settings } = options.value;
  const changes = Object.values(settings).flat().length;
  const reset = () => setOptions(Object.fromEntries(Object.keys(settings).map((key) => [key, undefined])));
  const label = (
    <>
      Optimizer
      {changes > 0 && (
        <span class="badge" title="Settings that differ from the defaults">
          {changes}
        </span>
      )}
      <span class="caret" />
    </>
  );
  return (
    <Menu label={label} title="Optimizer settings">
      <div class="settings">
        <fieldset>
          <legend>Optimizations</legend>
          {termsOf("optimization").map((term) => (
            <Switch
              key={term.name}
              term={term}
              on={!disable.includes(term.name as Optimization)}
              onChange={() => setOptions({ disable: toggled(disable, term.name as Optimization) })}
            />
          ))}
        </fieldset>
        <div>
          <fieldset>
            <legend>When to optimize</legend>
            {termsOf("tier").map((term) => (
              <Switch
                key={term.name}
                group="tier"
                term={term}
                on={tier === term.name}
                onChange={() => setOptions({ tier: term.name === "auto" ? undefined : (term.name as Tier) })}
              />
            ))}
          </fieldset>
          <fieldset>
            <legend>Put a bug in, for the checker to catch</legend>
            {termsOf("bug").map((term) => (
              <Switch
                key={term.name}
                term={term}
                on={bugs.includes(term.name as Bug)}
                onChange={() => setOptions({ bugs: toggled(bugs, term.name as Bug) })}
              />
            ))}
          </fieldset>
          <fieldset>
            <legend>Check, measure and stress</legend>
            <Switch
              term={{ name: "check", explanation: "Run again in the interpreter alone, and compare." }}
              on={check}
              onChange={() => setOptions({ check: check ? false : undefined })}
            />
            <Switch
              term={{
                name: "profile",
                explanation: "Work out what each line costs. The run is a little slower.",
              }}
              on={profile}
              onChange={() => setOptions({ profile: profile ? false : undefined })}
            />
            <Switch
              term={{ name: "gc-stress", explanation: "Collect garbage at every chance." }}
              on={gcStress}
              onChange={() => setOptions({ gcStress: gcStress ? undefined : true })}
            />
            <Amount option="deoptEvery" label="Fail every Nth guard" placeholder="never" />
            <Amount
              option="timeout"
              label="Time limit in seconds, 0 for none"
              placeholder={`${limits.timeout}`}
            />
          </fieldset>
        </div>
      </div>
      <button type="button" disabled={changes === 0} onClick={reset}>
        Reset to the defaults
      </button>
    </Menu>
  );
}

function Switch(props: { term: Omit<Term, "topic">; group?: string; on: boolean; onChange: () => void }) {
  return (
    <label class="switch">
      <input
        type={props.group ? "radio" : "checkbox"}
        name={props.group}
        checked={props.on}
        onChange={props.onChange}
      />
      <span>
        <code>{props.term.name}</code> <small>{props.term.explanation}</small>
      </span>
    </label>
  );
}

function Amount(props: { option: "deoptEvery" | "timeout"; label: string; placeholder: string }) {
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.reportValidity()) setOptions({ [props.option]: input.value ? input.valueAsNumber : undefined });
  };
  return (
    <label class="amount">
      {props.label}
      <input
        type="number"
        min={0}
        max={1e9}
        step={props.option === "timeout" ? "any" : 1}
        placeholder={props.placeholder}
        value={options.value[props.option] ?? ""}
        onChange={onChange}
      />
    </label>
  );
}

function toggled<Item>(items: Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
