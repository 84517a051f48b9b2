title: Fields that never change
text: >-
  A shape remembers whether a field has ever been assigned after its first value. If not, it is a **constant
  field**. `settings` is always the same object, so the compiler builds the 3 into `scale`, and reads nothing.


  The assignment on line 11 ends that assumption. `scale` is not running at that moment, so there is no frame to
  rebuild. Its code is simply invalidated, as the timeline shows.
program: |
  const settings = { factor: 3 };
  function scale(x) {
    return x * settings.factor;
  }

  %PrepareFunctionForOptimization(scale);
  scale(1);
  %OptimizeFunctionOnNextCall(scale);
  console.log(scale(10));

  settings.factor = 4;
  console.log(scale(10));
view: { tab: table }
findings: [invalidation]
question: >-
  Does the code survive if line 11 changes another object of the same shape?
choices: ["Yes, `settings` is untouched", No]
correct: 2
experiment:
  label: change another object
  replace: "settings.factor = 4;"
  with: |-
    const other = { factor: 1 };
    other.factor = 4;
  answer: >-
    No. The assumption belongs to the shape, and not to one object. So a line can throw away the code of a
    function that it has nothing to do with.
