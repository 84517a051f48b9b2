// Runs modules in order. A module is a number here; ../../modules finds and links them.
//
// The program may have changed Array.prototype by now, so lists are linked, or only read.

function $require(id, parentPath) {
  const path = $modulePath(id);
  if ($isEsModule(id)) {
    $linkRequired(id);
    $evaluateModule(id);
    return $moduleNamespace(id, true);
  }
  const cached = $requireCache[path] ?? $nodeModules[path];
  if (cached !== undefined) return cached.exports;
  return $runCommonJs(id, $newModuleObject(id), $requireCache[parentPath] ?? $mainModule);
}

function $runCommonJs(id, module, parent = null) {
  const path = $modulePath(id);
  const cache = path[0] === "n" ? $nodeModules : $requireCache;
  %DefineMethod(module, "parent", parent);
  cache[path] = module;
  try {
    const body = $startCommonJs(id, module);
    const { exports, require } = module;
    if (body !== undefined) %Call(body, exports, exports, require, module, module.filename, module.path);
  } catch (error) {
    delete cache[path];
    $rethrow(error);
  }
  module.loaded = true;
  return module.exports;
}

function $runMainModule(id) {
  const module = $evaluateModule(id);
  // If this promise is rejected, nobody handles it, and that ends the run.
  if (module.status === "waiting") return $whenSettled(module);
}

function $importModule(from, specifier, options) {
  return (async () => {
    specifier = %ToString(specifier);
    if (options !== undefined) {
      if (!%IsReceiver(options)) $throwTypeError("The second argument of import() must be an object");
      const attributes = options.with;
      if (attributes !== undefined && !%IsReceiver(attributes)) $throwTypeError("The 'with' option must be an object");
    }
    // Node reads the file now, so the jobs that are waiting come first.
    await { then: $nextTurn };
    const id = $linkImport(from, specifier);
    const module = $evaluateModule(id);
    if (module.status === "waiting") await $whenSettled(module);
    return $moduleNamespace(id, false);
  })();
}

function $moduleState(id) {
  return ($moduleStates[id] ??= {
    __proto__: null,
    id,
    // "new", "running" until its whole cycle has run, "waiting" for an await, then "done".
    status: "new",
    hasFailed: false,
    error: undefined,
    // Tarjan's numbers, which find the cycles.
    index: 0,
    lowestIndex: 0,
    walk: null,
    below: null,
    // The first module of its cycle, which is the last to finish.
    root: null,
    // Above 0 while it waits. Of modules that are ready at once, the lowest runs first.
    turn: 0,
    awaited: 0,
    importers: { __proto__: null, length: 0 },
    listeners: { __proto__: null, length: 0 },
  });
}

// Runs the module and all that it imports, as far as can be done without waiting. Gives the state to wait for.
function $evaluateModule(id) {
  const module = $moduleState(id);
  const walk = { top: null };
  try {
    $visitModule(module, walk);
  } catch (error) {
    for (let unfinished = walk.top; unfinished !== null; unfinished = unfinished.below) {
      unfinished.status = "done";
      unfinished.root = unfinished;
      unfinished.hasFailed = true;
      unfinished.error = error;
    }
    $rethrow(error);
  }
  if (module.root.hasFailed) $rethrow(module.root.error);
  return module.root;
}

function $visitModule(module, walk) {
  if (module.hasFailed) $rethrow(module.error);
  if (module.status === "running" && module.walk !== walk) $throwRequireCycle();
  if (module.status !== "new") return;
  module.status = "running";
  module.index = module.lowestIndex = ++$moduleCounter.value;
  module.walk = walk;
  module.below = walk.top;
  walk.top = module;

  const dependencies = $moduleDependencies(module.id);
  for (let i = 0; i < dependencies.length; i++) {
    let dependency = $moduleState(dependencies[i]);
    $visitModule(dependency, walk);
    if (dependency.status !== "running") {
      dependency = dependency.root;
      if (dependency.hasFailed) $rethrow(dependency.error);
    } else if (dependency.lowestIndex < module.lowestIndex) {
      module.lowestIndex = dependency.lowestIndex;
    }
    if (dependency.turn > 0) {
      module.awaited++;
      dependency.importers[dependency.importers.length++] = module;
    }
  }

  if (module.awaited === 0 && !$moduleAwaits(module.id)) {
    $runModule(module);
  } else {
    module.turn = ++$moduleCounter.value;
    if (module.awaited === 0) $runAsyncModule(module);
  }

  if (module.lowestIndex < module.index) return;
  for (let member = null; member !== module; walk.top = member.below) {
    member = walk.top;
    member.status = member.turn > 0 ? "waiting" : "done";
    member.root = module;
  }
}

function $runModule({ id }) {
  $finishModule(id, $isEsModule(id) ? $startModule(id)() : $require(id, ""));
}

function $runAsyncModule(module) {
  (async () => {
    try {
      await $startModule(module.id)();
    } catch (error) {
      return $settleModule(module, true, error);
    }
    if (module.status === "done") return;
    $finishModule(module.id);
    $settleModule(module, false);
    $resumeImporters(module);
  })();
}

// Runs the modules that waited only for this one, or for one of those.
function $resumeImporters(finished) {
  const ready = { __proto__: null, length: 0 };
  const gather = ({ importers }) => {
    for (let i = 0; i < importers.length; i++) {
      const importer = importers[i];
      if (importer.root.hasFailed || importer.hasFailed || --importer.awaited > 0) continue;
      let place = ready.length++;
      for (; place > 0 && ready[place - 1].turn > importer.turn; place--) ready[place] = ready[place - 1];
      ready[place] = importer;
      if (!$moduleAwaits(importer.id)) gather(importer);
    }
  };
  gather(finished);
  for (let i = 0; i < ready.length; i++) {
    const module = ready[i];
    if (module.status === "done") continue;
    try {
      if ($moduleAwaits(module.id)) {
        $runAsyncModule(module);
      } else {
        $runModule(module);
        $settleModule(module, false);
      }
    } catch (error) {
      $settleModule(module, true, error);
    }
  }
}

function $settleModule(module, hasFailed, error) {
  if (module.status === "done") return;
  module.status = "done";
  module.turn = 0;
  module.hasFailed = hasFailed;
  module.error = error;
  for (let i = 0; i < module.listeners.length; i++) module.listeners[i]();
  for (let i = 0; hasFailed && i < module.importers.length; i++) $settleModule(module.importers[i], true, error);
}

function $whenSettled(module) {
  return (async () => {
    await {
      then(resolve) {
        if (module.status === "done") resolve();
        else module.listeners[module.listeners.length++] = resolve;
      },
    };
    if (module.hasFailed) $rethrow(module.error);
  })();
}

// Takes the place of a module that Bailout leaves out, or of something in it. It can be kept, taken apart,
// extended and tested for with `instanceof`. Any other use ends the run.
function $standIn(name) {
  const refuse = () => %Refuse(name);
  const members = { __proto__: null };
  const target = function () {};
  target[Symbol.for("nodejs.util.inspect.custom")] = refuse;
  return $newProxy(target, {
    __proto__: null,
    apply: refuse,
    construct: refuse,
    get(_, key) {
      if (key === "prototype") return target.prototype;
      if (key === "then" || key === "__esModule" || key === $hasInstanceSymbol) return undefined;
      return typeof key === "symbol" ? refuse() : (members[key] ??= $standIn(`${name}.${key}`));
    },
  });
}
