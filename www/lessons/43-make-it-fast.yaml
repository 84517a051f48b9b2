title: "Exercise: make it fast"
text: >-
  This program has more than one of the faults that you have met. Start with the first finding, fix its cause,
  and see what the next run says. “Keep as before” in the Findings tab lets you compare two runs. After this, do
  the same with a program of your own.
program: |
  function makeItem(i) {
    const item = { fresh: true, price: i % 20, count: 2 };
    delete item.fresh;
    return item;
  }
  const stock = Array.from({ length: 500 }, (_, i) => makeItem(i));
  const discounts = Array.from({ length: 500 }, (_, i) => i % 3);
  discounts[4000000] = 9; // For an item that is no longer sold.

  function value() {
    let sum = 0;
    for (let i = 0; i < stock.length; i++) {
      sum += stock[i].price * stock[i].count - discounts[i];
    }
    return sum;
  }

  let last;
  for (let round = 0; round < 300; round++) last = value();
  console.log(last);
view: { tab: findings }
exercise:
  task: >-
    Make the run cost a third as much or less, with the same output. Leave `value` and its 300 calls as they
    are.
  without: [dictionary-object, dictionary-elements]
  cheaper: 3
  keep:
    [
      "sum += stock[i].price * stock[i].count - discounts[i];",
      "for (let round = 0; round < 300; round++) last = value();",
    ]
  hint: >-
    Both costs are paid on line 13, but neither is caused there. Each finding leads to its cause.
  solution:
    program: |
      function makeItem(i) {
        const item = { fresh: true, price: i % 20, count: 2 };
        item.fresh = false;
        return item;
      }
      const stock = Array.from({ length: 500 }, (_, i) => makeItem(i));
      const discounts = Array.from({ length: 500 }, (_, i) => i % 3);
      const oldDiscounts = new Map([[4000000, 9]]);

      function value() {
        let sum = 0;
        for (let i = 0; i < stock.length; i++) {
          sum += stock[i].price * stock[i].count - discounts[i];
        }
        return sum;
      }

      let last;
      for (let round = 0; round < 300; round++) last = value();
      console.log(last);
    answer: >-
      The items keep their shape, and the array stays in one row. The hot function did not change at all: its
      speed depended on how its data was made.
