title: Proxies
text: >-
  A `Proxy` runs a function of yours at each read of a property. So there is no fixed place to read from, and
  its shape says nothing about its properties.


  `next` has bet on the shape of a plain object. A proxy of just such an object has another shape, so the guard
  fails.
program: |
  function next(counter) {
    return counter.count + 1;
  }
  const watched = new Proxy({ count: 2 }, {
    get: (target, key) => target[key],
  });

  %PrepareFunctionForOptimization(next);
  next({ count: 1 });
  %OptimizeFunctionOnNextCall(next);
  console.log(next(watched));
question: >-
  If `next` has seen the proxy from the start, can it be optimized?
choices: [Yes, "No, a proxy keeps it in the interpreter"]
correct: 1
experiment:
  label: start with the proxy
  replace: "next({ count: 1 })"
  with: "next(watched)"
  view: { tab: ir, place: { line: 2 } }
  answer: >-
    Yes. The read becomes a call of the runtime, which is slow, and the addition is optimized as usual. A proxy
    costs at each access, and not in deopts.
