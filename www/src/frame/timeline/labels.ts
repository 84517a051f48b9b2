// Finds room for the names of a track's deopts. Where they do not fit, neighbours share one.

/** How far from its mark a label may stand, as a share of the track. */
const MAX_DRIFT = 0.15;

export interface Label<Item> {
  items: Item[];
  text: string;
  left: number;
  width: number;
}

interface Lane<Item> {
  width: number;
  positionOf: (item: Item) => number;
  textOf: (items: Item[]) => string;
  widthOf: (text: string) => number;
}

/** The items are in order of position. All measures are in pixels. */
export function placeLabels<Item>(items: Item[], lane: Lane<Item>): Label<Item>[] {
  for (let reach = 0; ; reach = Math.max(8, 2 * reach)) {
    const labels = grouped(items, reach, lane).map((items) => {
      const text = lane.textOf(items);
      const wanted = items[0] ? lane.positionOf(items[0]) : 0;
      return { items, text, wanted, left: wanted, width: Math.min(lane.widthOf(text), lane.width) };
    });
    let edge = 0;
    for (const label of labels) {
      label.left = Math.max(label.left, edge);
      edge = label.left + label.width;
    }
    edge = lane.width;
    for (const label of labels.toReversed()) {
      label.left = Math.min(label.left, edge - label.width);
      edge = label.left;
    }
    const isNear = ({ wanted, left, width }: (typeof labels)[number]) =>
      Math.max(left - wanted, wanted - left - width) <= MAX_DRIFT * lane.width;
    if (labels.length <= 1 || (edge >= 0 && labels.every(isNear))) return labels;
  }
}

function grouped<Item>(items: Item[], reach: number, { positionOf }: Lane<Item>): Item[][] {
  const groups: Item[][] = [];
  let start = -Infinity;
  for (const item of items) {
    if (positionOf(item) - start >= reach) {
      start = positionOf(item);
      groups.push([]);
    }
    groups.at(-1)?.push(item);
  }
  return groups;
}
