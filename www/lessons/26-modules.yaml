title: Across modules
text: >-
  This program has two files, and the tabs above the source switch between them. The compiler does not care
  where a function was written: `square` is inlined from `geometry.mjs` into `area`.


  So the guard that fails is in one file, and the code that is thrown away belongs to the other. Splitting a
  program into modules does not make its hot code slower.
program: |
  import { square } from "./geometry.mjs";

  function area(side) {
    return square(side) + 1;
  }

  %PrepareFunctionForOptimization(area);
  %PrepareFunctionForOptimization(square);
  area(2);
  %OptimizeFunctionOnNextCall(area);
  console.log(area(3));
  console.log(area(100000));
files:
  geometry.mjs: |
    export function square(n) {
      return n * n;
    }
options: { main: main.mjs }
question: >-
  Without inlining, does `area` still deoptimize?
choices: ["No, only `square` computes anything large", "Yes, on a line of its own"]
correct: 2
experiment:
  label: keep square a real call
  replace: "%PrepareFunctionForOptimization(square);"
  with: "%NeverOptimizeFunction(square);"
  answer: >-
    Yes. `square` now returns 10000000000 from the interpreter, and the addition in `area` has bet on small
    integers. An unusual value often fails one guard after another on its way through a program.
