// `node:perf_hooks`, and the marks and measures of the global `performance`.

function exports() {
  let entries = [];
  const observers = new Set();

  class PerformanceEntry {
    constructor(name, entryType, startTime, duration, detail = null) {
      Object.assign(this, { name, entryType, startTime, duration, detail });
    }

    toJSON() {
      return { ...this };
    }
  }

  function listOf(all) {
    const sorted = () => all().toSorted((left, right) => left.startTime - right.startTime);
    return {
      getEntries: sorted,
      getEntriesByType: (type) => sorted().filter((entry) => entry.entryType === type),
      getEntriesByName: (name, type) =>
        sorted().filter((entry) => entry.name === name && entry.entryType === (type ?? entry.entryType)),
    };
  }

  class PerformanceObserver {
    #watch;

    constructor(callback) {
      if (!%IsCallable(callback)) $throwInvalidArgument("callback", "of type function", callback);
      const deliver = () => {
        const records = this.takeRecords();
        if (records.length > 0) %Call(callback, this, listOf(() => records), this);
      };
      this.#watch = { types: [], records: [], deliver };
    }

    observe({ entryTypes, type }) {
      this.#watch.types = entryTypes ?? [...this.#watch.types, type];
      observers.add(this.#watch);
    }

    disconnect() {
      observers.delete(this.#watch);
      this.takeRecords();
    }

    takeRecords() {
      return this.#watch.records.splice(0);
    }
  }

  function record(...fields) {
    const entry = new PerformanceEntry(...fields);
    if (entry.entryType !== "function") entries.push(entry);
    for (const { types, records, deliver } of observers) {
      if (types.includes(entry.entryType) && records.push(entry) === 1) setImmediate(deliver);
    }
    return entry;
  }

  function timeOf(mark) {
    if (mark === undefined || typeof mark === "number") return mark;
    const entry = entries.findLast(({ name, entryType }) => entryType === "mark" && name === String(mark));
    if (entry === undefined) throw new SyntaxError(`The "${mark}" performance mark has not been set`);
    return entry.startTime;
  }

  const clear = (type) => (name) => {
    entries = entries.filter((entry) => entry.entryType !== type || entry.name !== (name ?? entry.name));
  };

  const methods = {
    ...listOf(() => entries),
    clearMarks: clear("mark"),
    clearMeasures: clear("measure"),
    mark: (name, options) => record(String(name), "mark", options?.startTime ?? performance.now(), 0, options?.detail),
    measure(name, from, to) {
      const { start, end = to, duration, detail } = %IsReceiver(from) ? from : { start: from };
      const last = timeOf(end) ?? (start !== undefined && duration !== undefined ? timeOf(start) + duration : performance.now());
      const first = timeOf(start) ?? (duration === undefined ? 0 : last - duration);
      return record(String(name), "measure", first, last - first, detail);
    },
    timerify: (timed) =>
      function (...values) {
        const start = performance.now();
        const finish = () => record(timed.name, "function", start, performance.now() - start, values);
        const result = new.target ? new timed(...values) : timed.apply(this, values);
        if (!new.target && %IsCallable(result?.finally)) return result.finally(finish);
        finish();
        return result;
      },
  };
  return { performance, PerformanceEntry, PerformanceObserver, $methods: methods };
}
