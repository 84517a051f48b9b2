/** The key handler of a list of tabs, one for each item: the left and right arrows go round it. */
export function arrowKeys<Item>(items: Item[], current: Item, choose: (item: Item) => void) {
  return ({ key, currentTarget }: { key: string; currentTarget: HTMLElement }) => {
    const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
    const index = (items.indexOf(current) + step + items.length) % items.length;
    const item = items[index];
    if (step === 0 || item === undefined) return;
    choose(item);
    currentTarget.querySelectorAll("button")[index]?.focus();
  };
}
