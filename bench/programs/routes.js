// Maps and sets: shortest routes through a graph, with a cache of the most recently used.

let seed = 11;
const random = (limit) => {
  seed = (seed * 16807) % 2147483647;
  return seed % limit;
};

const SIDE = 40;
const roads = new Map();
for (let x = 0; x < SIDE; x++) {
  for (let y = 0; y < SIDE; y++) {
    const ends = [`${(x + 1) % SIDE},${y}`, `${x},${(y + 1) % SIDE}`, `${random(SIDE)},${random(SIDE)}`];
    roads.set(`${x},${y}`, new Set(ends));
  }
}

function distancesFrom(start) {
  const distances = new Map([[start, 0]]);
  const queue = [start];
  while (queue.length > 0) {
    const place = queue.shift();
    for (const next of roads.get(place)) {
      if (distances.has(next)) continue;
      distances.set(next, distances.get(place) + 1);
      queue.push(next);
    }
  }
  return distances;
}

class RecentlyUsed {
  #entries = new Map();
  constructor(capacity) {
    this.capacity = capacity;
  }
  get(key, compute) {
    const value = this.#entries.get(key) ?? compute(key);
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > this.capacity) this.#entries.delete(this.#entries.keys().next().value);
    return value;
  }
}

const cache = new RecentlyUsed(500);
let checksum = 0;
for (let round = 0; round < 120; round++) {
  for (const [place, distance] of distancesFrom(`${random(SIDE)},${random(SIDE)}`)) {
    checksum += distance * place.length + cache.get(random(700), (key) => key % 13);
  }
  checksum %= 1000003;
}
print(`checksum ${checksum}`);
