import { marksAll } from "../state/selection.ts";
import { show } from "../state/view.ts";

export function MarksSwitch() {
  const all = marksAll.value;
  return (
    <div class="marks-switch">
      <label>
        <input type="checkbox" checked={all} onChange={() => show({ allPoints: !all })} />
        Mark all deopt points
      </label>
      {!all && <span>Click a line to see its own.</span>}
    </div>
  );
}
