// `node:events`. EventEmitter is no class, since older code inherits from it by `call`.

function exports() {
  function EventEmitter() {
    if (!Object.hasOwn(this, "_events")) this._events = Object.create(null);
  }

  // A subclass may never have called the constructor.
  const tableOf = (emitter) => (%Call(EventEmitter, emitter), emitter._events);
  const listOf = (emitter, event) => tableOf(emitter)[event] ?? [];

  // A list is replaced rather than changed, so an event that is under way keeps its listeners.
  function add(emitter, event, listener, isFirst) {
    if (!%IsCallable(listener)) $throwInvalidArgument("listener", "of type function", listener);
    if (tableOf(emitter).newListener) emitter.emit("newListener", event, listener.listener ?? listener);
    const others = listOf(emitter, event);
    tableOf(emitter)[event] = isFirst ? [listener, ...others] : [...others, listener];
    return emitter;
  }

  function onlyOnce(emitter, event, listener) {
    if (!%IsCallable(listener)) return listener;
    let hasFired = false;
    function wrapper(...values) {
      if (hasFired) return undefined;
      hasFired = true;
      emitter.removeListener(event, wrapper);
      return listener.apply(emitter, values);
    }
    return Object.assign(wrapper, { listener });
  }

  const methods = {
    addListener(event, listener) {
      return add(this, event, listener, false);
    },
    prependListener(event, listener) {
      return add(this, event, listener, true);
    },
    once(event, listener) {
      return this.on(event, onlyOnce(this, event, listener));
    },
    prependOnceListener(event, listener) {
      return this.prependListener(event, onlyOnce(this, event, listener));
    },
    removeListener(event, listener) {
      const [table, list] = [tableOf(this), listOf(this, event)];
      const index = list.findLastIndex((known) => known === listener || known.listener === listener);
      if (index < 0) return this;
      if (list.length > 1) table[event] = list.toSpliced(index, 1);
      else delete table[event];
      if (table.removeListener) this.emit("removeListener", event, list[index].listener ?? listener);
      return this;
    },
    removeAllListeners(...events) {
      for (const event of events.length > 0 ? events.slice(0, 1) : this.eventNames()) {
        for (const listener of listOf(this, event).toReversed()) this.removeListener(event, listener);
      }
      return this;
    },
    emit(event, ...values) {
      const list = listOf(this, event);
      if (list.length === 0 && event === "error") {
        if (values[0] instanceof Error) throw values[0];
        const error = new Error(`Unhandled error. (${$inspect(values[0])})`);
        throw Object.assign(error, { code: "ERR_UNHANDLED_ERROR", context: values[0] });
      }
      for (const listener of list) listener.apply(this, values);
      return list.length > 0;
    },
    listeners(event) {
      return listOf(this, event).map((listener) => listener.listener ?? listener);
    },
    rawListeners(event) {
      return [...listOf(this, event)];
    },
    listenerCount(event) {
      return listOf(this, event).length;
    },
    eventNames() {
      return Reflect.ownKeys(tableOf(this));
    },
    setMaxListeners(count) {
      this._maxListeners = count;
      return this;
    },
    getMaxListeners() {
      return this._maxListeners ?? EventEmitter.defaultMaxListeners;
    },
  };
  Object.assign(EventEmitter.prototype, methods, { on: methods.addListener, off: methods.removeListener });

  function once(emitter, event) {
    return new Promise((resolve, reject) => {
      const fail = (error) => (emitter.off(event, succeed), reject(error));
      const succeed = (...values) => (emitter.off("error", fail), resolve(values));
      emitter.once(event, succeed);
      if (event !== "error") emitter.once("error", fail);
    });
  }

  return Object.assign(EventEmitter, { EventEmitter, defaultMaxListeners: 10, once });
}
