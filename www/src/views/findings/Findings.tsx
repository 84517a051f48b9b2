import type { Profile, Report } from "bailout";
import { isReportFinal, keepAsBefore } from "../../state/before.ts";
import { amount, percent } from "../../state/cost.ts";
import { pin } from "../../state/linking.ts";
import { isLong } from "../../state/opening.ts";
import { lineOf } from "../../state/places.ts";
import { before, setOptions } from "../../state/program.ts";
import { result } from "../../state/run.ts";
import { saveFile } from "../../state/saving.ts";
import { count } from "../../text.ts";
import { BeforeAndAfter } from "./BeforeAndAfter.tsx";
import { CostBar, CostLegend } from "./CostBar.tsx";
import { Dearest } from "./Dearest.tsx";
import { FindingCard } from "./FindingCard.tsx";
import { GettingHot } from "./GettingHot.tsx";
import { OtherDeopts } from "./OtherDeopts.tsx";

/** What the run cost, and what of that the program could avoid. */
export function Findings({ report }: { report: Report }) {
  const { profile, findings } = report;
  if (!profile) return <NoProfile />;
  const { cpuprofile } = profile;
  return (
    <div class="document findings">
      <Total profile={profile} />
      <CutShort report={report} />
      {before.value ? (
        <BeforeAndAfter program={before.value} report={report} profile={profile} />
      ) : (
        <CostBar parts={profile.parts} total={profile.cost} />
      )}
      <CostLegend parts={profile.parts} total={profile.cost} />
      {findings.length === 0 ? (
        <NothingToChange report={report} profile={profile} />
      ) : (
        <ol class="finding-list" aria-label="Findings, dearest first">
          {findings.map((finding, index) => (
            <FindingCard
              key={finding.identity}
              {...{ report, finding }}
              rank={index + 1}
              total={profile.cost}
            />
          ))}
        </ol>
      )}
      <OtherDeopts report={report} profile={profile} />
      <GettingHot progress={profile.progress} />
      <Dearest report={report} profile={profile} />
      {cpuprofile && (
        <p class="save-profile">
          <button type="button" onClick={() => saveFile("bailout.cpuprofile", cpuprofile)}>
            Save the profile
          </button>{" "}
          <span class="muted">as a .cpuprofile file, which Chrome's DevTools and VS Code open.</span>
        </p>
      )}
    </div>
  );
}

function Total({ profile }: { profile: Profile }) {
  const isFinal = isReportFinal.value;
  return (
    <div class="section-head">
      <div class="total">
        <h2 class="headline" title={count(profile.cost, "instruction")}>
          This run costs {amount(profile.cost)} instructions
        </h2>
        <p class="muted">
          The x86 is counted, and the rest is an estimate.{" "}
          <a href="cost.html" target="_blank" rel="noopener">
            How it is measured
          </a>
        </p>
      </div>
      <button
        type="button"
        aria-disabled={!isFinal}
        title="Then change the program or the options, and see what that gains"
        onClick={() => isFinal && keepAsBefore()}
      >
        Keep as before
      </button>
    </div>
  );
}

function CutShort({ report }: { report: Report }) {
  const ticks = `${amount(report.statistics.ticks)} calls and loop turns`;
  if (result.value?.interim)
    return <p class="callout">You stopped this run. These figures cover its first {ticks}.</p>;
  if (report.status !== "limit") return null;
  return <p class="callout">This run met a limit. These figures cover the {ticks} until then.</p>;
}

function NothingToChange({ report, profile }: { report: Report; profile: Profile }) {
  const [dearest] = profile.lines.toSorted((a, b) => b.cost - a.cost);
  return (
    <p class="nothing-to-change">
      <strong>Nothing here is worth changing.</strong>{" "}
      {isLong(report) && dearest ? (
        <>
          Bailout found no slow path that costs much and that the program could avoid. The dearest place is{" "}
          <button type="button" class="link" onClick={() => pin({ file: dearest.file, line: dearest.line })}>
            {lineOf(dearest)}
          </button>
          , with {percent(dearest.cost, profile.cost)} of the run.
        </>
      ) : (
        "This run is so short that none of its costs matter. To learn what is slow, repeat the work some 50,000 times."
      )}
    </p>
  );
}

function NoProfile() {
  return (
    <div class="document">
      <h2 class="headline">The profile is off</h2>
      <p>With it, this tab says what each line costs, and what the program could avoid.</p>
      <button type="button" onClick={() => setOptions({ profile: undefined })}>
        Turn the profile on
      </button>
    </div>
  );
}
