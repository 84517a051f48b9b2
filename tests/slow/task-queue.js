// A priority queue is fed tasks of six classes, so its comparison sees six shapes.
const TURNS = 60;
class Task {
  constructor(priority) {
    this.priority = priority;
  }
}
class Email extends Task {}
class Backup extends Task {}
class Report extends Task {}
class Resize extends Task {}
class Invoice extends Task {}
class Cleanup extends Task {}
const kinds = [Email, Backup, Report, Resize, Invoice, Cleanup]; // cause: megamorphic // fix: const kinds = [Task];
const tasks = Array.from({ length: 500 }, (_, i) => new kinds[i % kinds.length]((i * 7919) % 1009)); // cause: megamorphic

class Queue {
  items = [];
  before(i, j) {
    return this.items[i].priority < this.items[j].priority; // cause: megamorphic
  }
  swap(i, j) {
    const kept = this.items[i];
    this.items[i] = this.items[j];
    this.items[j] = kept;
  }
  add(task) {
    let i = this.items.push(task) - 1;
    while (i > 0 && this.before(i, (i - 1) >> 1)) {
      this.swap(i, (i - 1) >> 1);
      i = (i - 1) >> 1;
    }
  }
  take() {
    this.swap(0, this.items.length - 1);
    const first = this.items.pop();
    for (let i = 0, child = 1; child < this.items.length; i = child, child = 2 * i + 1) {
      if (child + 1 < this.items.length && this.before(child + 1, child)) child++;
      if (!this.before(child, i)) break;
      this.swap(i, child);
    }
    return first;
  }
}
let last;
for (let t = 0; t < TURNS; t++) {
  const queue = new Queue();
  for (const task of tasks) queue.add(task);
  while (queue.items.length > 0) last = queue.take();
}
console.log(last.priority);
