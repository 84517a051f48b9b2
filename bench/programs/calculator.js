// A lexer, a parser and a tree of classes that evaluates itself.

const isDigit = (character) => character >= "0" && character <= "9";

function tokenize(text) {
  const tokens = [];
  for (let at = 0; at < text.length; ) {
    const character = text[at++];
    if (character === " ") continue;
    let word = character;
    while (isDigit(character) && at < text.length && isDigit(text[at])) word += text[at++];
    tokens.push({ kind: isDigit(character) ? "number" : "xyz".includes(word) ? "name" : "sign", word });
  }
  return tokens;
}

class Literal {
  constructor(value) {
    this.value = value;
  }
  evaluate() {
    return this.value;
  }
}
class Variable extends Literal {
  evaluate(scope) {
    return scope[this.value];
  }
}
class Operation {
  constructor(left, right) {
    Object.assign(this, { left, right });
  }
  evaluate(scope) {
    return this.apply(this.left.evaluate(scope), this.right.evaluate(scope)) % 9973;
  }
}
const OPERATIONS = {
  "+": class extends Operation {
    apply = (left, right) => left + right;
  },
  "-": class extends Operation {
    apply = (left, right) => Math.abs(left - right);
  },
  "*": class extends Operation {
    apply = (left, right) => left * right;
  },
};

function parse(tokens) {
  let at = 0;
  const chain = (signs, operand) => {
    let left = operand();
    while (signs.includes(tokens[at]?.word)) left = new OPERATIONS[tokens[at++].word](left, operand());
    return left;
  };
  const sum = () => chain(["+", "-"], () => chain(["*"], atom));
  const atom = () => {
    const { kind, word } = tokens[at++];
    if (kind !== "sign") return kind === "number" ? new Literal(Number(word)) : new Variable(word);
    const inner = sum();
    at++;
    return inner;
  };
  return sum();
}

const write = (depth, choice) =>
  depth === 0
    ? ["x", "y", "z", `${choice}`][choice % 4]
    : `(${write(depth - 1, choice + 7)} ${"+-*"[choice % 3]} ${write(depth - 1, choice * 2 + 1)})`;

let checksum = 0;
for (let round = 0; round < 400; round++) {
  const formula = parse(tokenize(write(7, round)));
  for (let x = 0; x < 20; x++) checksum = (checksum + formula.evaluate({ x, y: round, z: 3 })) % 1000003;
}
print(`checksum ${checksum}`);
