// An expression compiled to a tree of closures, and iterators written by hand.

const operators = {
  "+": (left, right) => (scope) => (left(scope) + right(scope)) | 0,
  "*": (left, right) => (scope) => Math.imul(left(scope), right(scope)),
  "^": (left, right) => (scope) => left(scope) ^ right(scope),
};

function compile(expression) {
  if (typeof expression === "number") return () => expression;
  if (expression === "x") return (scope) => scope.x;
  if (expression === "y") return (scope) => scope.y;
  const [operator, ...operands] = expression;
  return operators[operator](...operands.map(compile));
}

const grow = (depth, choice) =>
  depth === 0
    ? ["x", "y", choice][choice % 3]
    : ["+*^"[choice % 3], grow(depth - 1, choice * 2 + 1), grow(depth - 1, choice + 5)];

const range = (end) => ({
  [Symbol.iterator]() {
    let next = 0;
    return { next: () => ({ value: next, done: next++ >= end }) };
  },
});

const counter = () => {
  let total = 0;
  return { add: (amount) => (total = (total + amount) | 0), read: () => total };
};

const formula = compile(grow(5, 1));
const sum = counter();
for (const x of range(400)) {
  for (const y of range(400)) sum.add(formula({ x, y }));
}
print(`sum ${sum.read()}`);
