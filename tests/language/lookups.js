// Megamorphic loads, whose answers optimized code remembers by shape and name.

const get = (object) => object.x;
const lookUp = (object, key) => object[key];
const shared = { x: "inherited", digit: 1 };
const objects = [
  { x: 1 },
  { a: 0, x: 2.5 },
  { a: 0, b: 0, x: "three" },
  Object.assign({}, { a: 0, b: 0, c: 0, d: 0, e: 0, f: 0, x: "outside" }),
  Object.create(shared),
  Object.create(null),
  {
    get x() {
      return "getter";
    },
  },
  [1, 2],
  "text",
  7,
];

function show() {
  let line;
  for (let round = 0; round < 4; round++) {
    line = objects.map((object) => `${get(object)}/${lookUp(object, "length")}/${lookUp(object, "digit")}`);
  }
  console.log(line.join(" "));
}

show();
objects[0].x = 1.5;
objects[3].x = "changed";
objects[7].push(3);
show();
shared.x = "reassigned";
show();
Object.prototype.x = "everywhere";
show();
delete shared.x;
delete objects[2].x;
show();
Object.setPrototypeOf(objects[4], { x: "another" });
String.prototype.x = "of strings";
show();
try {
  get(undefined);
} catch (error) {
  console.log(error.message);
}
