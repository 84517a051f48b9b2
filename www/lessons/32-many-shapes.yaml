title: Too many shapes
text: >-
  Slow code need not deoptimize at all. These orders come with different extra properties, so `order.price`
  meets six shapes and is megamorphic. It looks the property up each time, which costs many instructions instead
  of a few.


  The finding draws the shapes, and leads to the line that made them differ.
program: |
  const extras = ["gift", "rush", "bulk", "note", "code", "insured"];
  const orders = Array.from({ length: 600 }, (_, i) => {
    const order = { price: i };
    order[extras[i % 6]] = true;
    return order;
  });
  function total() {
    let sum = 0;
    for (const order of orders) sum += order.price;
    return sum;
  }

  let last;
  for (let round = 0; round < 300; round++) last = total();
  console.log(last);
view: { tab: findings }
findings: [megamorphic]
question: >-
  `total` never reads the extras, and `price` always comes first. Does it help to give all orders one shape?
choices: [Yes, No]
correct: 1
experiment:
  label: use one property for the extra
  replace: "order[extras[i % 6]] = true;"
  with: "order.extra = extras[i % 6];"
  answer: >-
    Yes, and the finding is gone. A guard compares whole shapes, so even properties that the code never reads
    make a difference.
