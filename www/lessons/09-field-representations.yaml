title: A field's kind of value
text: >-
  A shape also records how each property, or field, is stored: as a small integer, as a double, or as a pointer
  to something else. That is the field's **representation**, and the first value decides it.


  The first tank's `level` is 0. When another is made with 2.5, the engine replaces the shape with a new one
  that stores a double there. The code of `read` was made for the old shape, so its guard fails.
program: |
  function read(tank) {
    return tank.level;
  }
  const makeTank = (level) => ({ level });
  const empty = makeTank(0);

  %PrepareFunctionForOptimization(read);
  read(empty);
  %OptimizeFunctionOnNextCall(read);
  console.log(read(empty));
  console.log(read(makeTank(2.5)));
question: >-
  Which first value of `level` avoids the deopt?
choices: ["`0.0`", "`NaN`", Neither]
correct: 2
experiment:
  label: start with NaN
  replace: "makeTank(0)"
  with: "makeTank(NaN)"
  answer: >-
    `NaN` does. It is no integer, so the field stores doubles from the start. `0.0` would not help, because in
    JavaScript it is the same value as `0`.
