// Array methods with callbacks, destructuring and spread.

let seed = 1;
const random = (limit) => {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return (seed >>> 8) % limit;
};

const orders = Array.from({ length: 5000 }, (_, id) => ({
  id,
  customer: random(100),
  items: Array.from({ length: 1 + random(5) }, () => ({ price: 1 + random(500), count: 1 + random(4) })),
}));

let checksum = 0;
for (let threshold = 0; threshold < 3000; threshold += 50) {
  const large = orders
    .map(({ id, customer, items }) => ({
      id,
      customer,
      total: items.reduce((sum, { price, count }) => sum + price * count, 0),
    }))
    .filter(({ total }) => total > threshold);
  const spent = new Array(100).fill(0);
  large.forEach(({ customer, total }) => {
    spent[customer] += total;
  });
  const [best, second] = [...large].sort((left, right) => right.total - left.total || left.id - right.id);
  const hasBulk = orders.some(({ items }) => items.every(({ count }) => count > 4));
  checksum = (checksum * 31 + best.id + second.id + Math.max(...spent) + hasBulk) % 1000003;
}
print(`checksum ${checksum}`);
