import type { HeapBlock, HeapWord } from "bailout";
import { useState } from "preact/hooks";
import { Prose } from "../../parts/Prose.tsx";
import { classes, count, withCommas } from "../../text.ts";
import { Links } from "./Links.tsx";

/** An object as it lies in memory: its own words, and below it the blocks that those point to. */
export function MemoryPicture({ blocks, address }: { blocks: HeapBlock[]; address: number }) {
  const [pointedAt, pointAt] = useState<HeapWord>();
  const reached = reachedFrom(address, blocks);
  let height = 0;
  const tops = new Map<number | null, number>();
  for (const block of reached) {
    tops.set(block.address, height);
    height += 1 + block.words.length + Number(block.leftOut > 0);
  }
  const links = reached.flatMap((block) =>
    block.words.flatMap((word, index) => {
      const [top = 0, to] = [tops.get(block.address), tops.get(word.target)];
      return to === undefined ? [] : [{ from: top + 1 + index, to, active: word === pointedAt }];
    }),
  );
  return (
    <div class={classes("memory", links.length > 0 && "linked")}>
      {reached.map((block) => (
        <table key={block.address}>
          <caption>
            <b>{block.name}</b> at {hex(block.address)}, {count(block.size, "byte")}
          </caption>
          <tbody>
            {block.words.map((word) => (
              <tr
                key={word.offset}
                class={word.kind}
                title={meaningOf(word)}
                onPointerEnter={() => pointAt(word)}
              >
                <td class="offset">+{word.offset}</td>
                <th scope="row">{word.name || "–"}</th>
                <td class="word">{word.bits}</td>
                <td class="content">{word.value}</td>
              </tr>
            ))}
            {block.leftOut > 0 && (
              <tr class="unused">
                <td class="rest">… and {withCommas(block.leftOut)} more</td>
              </tr>
            )}
          </tbody>
        </table>
      ))}
      <Links links={links} height={height} />
    </div>
  );
}

export function MemoryLegend() {
  return (
    <p class="muted memory-legend">
      <Prose
        linked
        text="Each row is one word of memory. An even word is a small integer (a Smi), stored as twice its value. An odd word is a pointer: an address plus 1. Floating-point numbers and the elements of typed arrays are raw bits."
      />
    </p>
  );
}

function reachedFrom(address: number, blocks: HeapBlock[]): HeapBlock[] {
  const byAddress = new Map<number | null, HeapBlock>(blocks.map((block) => [block.address, block]));
  const reached = new Set([byAddress.get(address) ?? []].flat());
  // A set's loop also visits what is added on the way.
  for (const { words } of reached) {
    for (const block of words.flatMap(({ target }) => byAddress.get(target) ?? [])) reached.add(block);
  }
  return [...reached];
}

function meaningOf({ kind, bits, value, target }: HeapWord): string {
  return {
    shape: `Points to the shape, which says what the other words are: ${value}`,
    smi: `${bits} is ${Number(bits) | 0}, and half of that is ${value}`,
    pointer: `Points to ${hex(target ?? 0)}: ${value}`,
    raw: `Raw bits, with no tag: ${value}`,
    hole: "A special value that marks a missing element",
    unused: `Not in use: ${value}`,
  }[kind];
}

function hex(address: number): string {
  return `0x${address.toString(16).padStart(8, "0")}`;
}
