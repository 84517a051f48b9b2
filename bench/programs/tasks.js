// Async functions and promises: a pool of workers, a channel, and retries.

class Channel {
  #items = [];
  #readers = [];
  send(item) {
    const reader = this.#readers.shift();
    if (reader) reader(item);
    else this.#items.push(item);
  }
  receive() {
    if (this.#items.length > 0) return Promise.resolve(this.#items.shift());
    return new Promise((resolve) => this.#readers.push(resolve));
  }
}

const fetchPrice = async (id) => ({ id, price: (id * 37) % 101, ok: id % 7 !== 0 });

async function withRetry(id) {
  for (let attempt = 0; ; attempt++) {
    const { ok, price } = await fetchPrice(id + attempt);
    if (ok) return price;
  }
}

async function worker(channel) {
  let total = 0;
  for (let id = await channel.receive(); id !== null; id = await channel.receive()) {
    total += await withRetry(id);
  }
  return total;
}

async function main() {
  let checksum = 0;
  for (let round = 0; round < 100; round++) {
    const channel = new Channel();
    const workers = Array.from({ length: 8 }, () => worker(channel));
    for (let id = 0; id < 1500; id++) channel.send(id + round);
    for (const _ of workers) channel.send(null);
    const totals = await Promise.all(workers);
    const doubled = await Promise.all(totals.map((total) => fetchPrice(total).then(({ price }) => price * 2)));
    checksum = [...totals, ...doubled].reduce((sum, total) => (sum * 31 + total) % 1000003, checksum);
  }
  print(`checksum ${checksum}`);
}
main();
