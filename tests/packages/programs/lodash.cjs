const _ = require("lodash");

const people = _.times(300, (i) => ({
  name: `person number ${i}`,
  age: (i * 7) % 60,
  home: { city: i % 4 },
}));
console.log(
  _(people)
    .filter((person) => person.age > 17)
    .groupBy("home.city")
    .mapValues((group) => _.meanBy(group, "age"))
    .value(),
);
console.log(_.isEqual(people, _.cloneDeep(people)), _.orderBy(people, ["age", "name"], ["desc"])[0]);
console.log(
  _.camelCase("déjà vu again"),
  _.merge({ a: [{ b: 1 }] }, { a: [{ c: 2 }] }),
  _.template("<%= n * 2 %>")({ n: 21 }),
);
