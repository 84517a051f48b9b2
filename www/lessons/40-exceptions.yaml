title: Throwing is slow, and try is not
text: >-
  To throw an error, the engine records the stack of calls, and then searches it for a `catch`. That costs as
  much as thousands of ordinary steps.


  One entry in 50 is negative here, and throwing for those few takes most of the run.
program: |
  const entries = Array.from({ length: 500 }, (_, i) => (i % 50) - 1);
  function isValid(age) {
    if (age < 0) throw new RangeError("negative");
    return true;
  }
  function countValid() {
    let count = 0;
    for (const entry of entries) {
      try { if (isValid(entry)) count++; } catch {}
    }
    return count;
  }

  let last;
  for (let round = 0; round < 200; round++) last = countValid();
  console.log(last);
view: { tab: findings }
findings: [exception]
question: >-
  If `isValid` returns `false` instead, is the `try` that remains still a cost?
choices: ["Yes, it keeps the loop from being optimized", No]
correct: 2
experiment:
  label: return false
  replace: 'throw new RangeError("negative")'
  with: return false
  answer: >-
    No. A `try` in which nothing throws costs next to nothing. Old advice says to avoid it, because Crankshaft
    could not compile it. Throw for what is rare, and return a value for what is expected.
