// JSON, and the copying and merging of plain objects, as in a store of application state.

const users = Array.from({ length: 400 }, (_, id) => ({
  id,
  name: `user ${id}`,
  active: id % 3 !== 0,
  score: id * 1.25,
  address: { city: ["Oslo", "Lima", "Pune"][id % 3], zip: String(10000 + id * 7) },
  tags: ["a", "b", "c", "d"].slice(id % 4),
}));

function reduce(state, { type, id, ...change }) {
  switch (type) {
    case "edit":
      return { ...state, users: state.users.map((user) => (user.id === id ? { ...user, ...change } : user)) };
    default:
      return { ...state, visits: state.visits + 1 };
  }
}

function countLeaves(value) {
  if (typeof value !== "object" || value === null) return 1;
  let leaves = 0;
  for (const child of Object.values(value)) leaves += countLeaves(child);
  return leaves;
}

let state = { users, visits: 0 };
let checksum = 0;
for (let round = 0; round < 100; round++) {
  for (let id = round; id < 400; id += 10) {
    state = reduce(reduce(state, { type: "edit", id, score: id + round / 4 }), { type: "visit" });
  }
  const text = JSON.stringify(state);
  state = JSON.parse(text);
  const byCity = {};
  for (const { address, score } of state.users) byCity[address.city] = (byCity[address.city] ?? 0) + score;
  for (const [city, score] of Object.entries(byCity)) checksum += city.length * Math.floor(score);
  checksum = (checksum + text.length + countLeaves(state)) % 1000003;
}
print(`checksum ${checksum}`);
