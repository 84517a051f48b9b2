title: Watch JavaScript get fast, and slow again
text: >-
  JavaScript engines speed up your code by betting on the values it will meet, and fall back to a slow
  interpreter when a bet is lost: that is a **deopt**. Bailout is a small but real engine that runs in this tab,
  and shows you each bet, each deopt and what every line costs.
program: |
  function total(price, count) {
    const shipping = count + 5;
    const goods = price * count;
    return goods + shipping;
  }

  // Many calls with small numbers: the engine bets on more of those.
  for (let i = 0; i < 400; i++) total(i, 3);

  // This product is too large for that bet.
  console.log(total(100000, 70000));
view: { tab: table }
v8: >-
  V8 waits for some thousands of calls before it compiles a function, so there the loop must be longer.
