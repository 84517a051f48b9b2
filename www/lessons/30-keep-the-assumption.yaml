title: "Exercise: keep the assumption"
text: >-
  `paintFor` does not look up the method `area`. It assumes that the prototype of `Square` stays as it is. Line
  14 adds another method to that prototype, which invalidates the code.
program: |
  class Square {
    constructor(side) { this.side = side; }
    area() { return this.side * this.side; }
  }
  function paintFor(square) {
    return square.area() * 2;
  }

  %PrepareFunctionForOptimization(paintFor);
  paintFor(new Square(2));
  %OptimizeFunctionOnNextCall(paintFor);
  console.log(paintFor(new Square(3)));

  Square.prototype.describe = () => "a square";
  console.log(new Square(4).describe());
view: { tab: table }
exercise:
  task: >-
    Keep the method `describe` and the output, and make `paintFor` stay optimized.
  optimized: [paintFor]
  deopt: none
  keep: ["console.log(new Square(4).describe());", "return square.area() * 2;"]
  hint: >-
    An assumption can only be broken after the code is compiled.
  solution:
    program: |
      class Square {
        constructor(side) { this.side = side; }
        area() { return this.side * this.side; }
        describe() { return "a square"; }
      }
      function paintFor(square) {
        return square.area() * 2;
      }

      %PrepareFunctionForOptimization(paintFor);
      paintFor(new Square(2));
      %OptimizeFunctionOnNextCall(paintFor);
      console.log(paintFor(new Square(3)));

      console.log(new Square(4).describe());
    answer: >-
      The class is now complete before any code gets hot. Set up prototypes at the start of a program, and leave
      them alone after that.
