import { useMemo, useState } from "preact/hooks";
import { report } from "../state/run.ts";
import { count, withCommas } from "../text.ts";
import { lengthOf, type Track, trackName, tracksOf } from "./timeline/history.ts";
import { Tracks } from "./timeline/Tracks.tsx";
import { useZoom, type Zoom } from "./timeline/zoom.ts";

/** With more tracks than this, there is a field to look for one. */
const FEW_TRACKS = 8;
const ZOOM_FACTOR = 4;

/** Which tier each function was in, from the start of the run to its end, to scale. */
export function Timeline() {
  const current = report.value;
  const { ticks = 0, optimizedTicks = 0 } = current?.statistics ?? {};
  const all = useMemo(() => (current ? tracksOf(current) : []), [current]);
  const zoom = useZoom(current ? lengthOf(current) : 1);
  const [typed, setTyped] = useState("");
  const sought = all.length > FEW_TRACKS ? typed.trim().toLowerCase() : "";
  const tracks = all.filter(({ entry }) =>
    [entry.name, trackName(entry)].some((name) => name.toLowerCase().includes(sought)),
  );
  return (
    <section class="card timeline">
      <div class="timeline-head">
        <h2>Timeline</h2>
        {ticks > 0 && (
          <small class="heading-note" title="A tick is a function entry or a turn of a loop.">
            {count(ticks, "tick")}, {Math.floor((optimizedTicks / ticks) * 100)}% in x86
          </small>
        )}
        <div class="timeline-tools">
          {all.length > FEW_TRACKS && (
            <input
              type="search"
              aria-label="Find a function in the timeline"
              placeholder={`Find among ${withCommas(all.length)}`}
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
          )}
          {all.length > 0 && <ZoomButtons zoom={zoom} tracks={tracks} />}
        </div>
      </div>
      {current && tracks.length > 0 && <Tracks report={current} tracks={tracks} zoom={zoom} />}
      {sought && tracks.length === 0 && <p class="scroller muted">No function that ran has such a name.</p>}
    </section>
  );
}

function ZoomButtons({ zoom, tracks }: { zoom: Zoom; tracks: Track[] }) {
  const { from, to, length, isWhole, isNarrowest } = zoom;
  // Most of a run is uneventful, so the button closes in on where things happen.
  const zoomIn = () => {
    const changes = tracks.flatMap(({ stretches }) => stretches.map((stretch) => stretch.from));
    const inSight = changes.filter((time) => time > from && time < to).sort((a, b) => a - b);
    zoom.scale(1 / ZOOM_FACTOR, inSight[inSight.length >> 1] ?? (from + to) / 2);
  };
  const button = (label: string, symbol: string, isOff: boolean, action: () => void) => (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={isOff}
      onClick={() => isOff || action()}
    >
      {symbol}
    </button>
  );
  return (
    <>
      Zoom
      {!isWhole && button("Earlier", "‹", from <= 0, () => zoom.move((from - to) / 2))}
      {!isWhole && button("Later", "›", to >= length, () => zoom.move((to - from) / 2))}
      {button("Zoom in", "+", isNarrowest, zoomIn)}
      {button("Zoom out", "−", isWhole, () => zoom.scale(ZOOM_FACTOR, (from + to) / 2))}
      {button("All of the run", "All", isWhole, () => zoom.show({ from: 0, to: length }))}
    </>
  );
}
