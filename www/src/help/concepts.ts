// The ideas behind the page's words. The names of opcodes, operators and reasons come from the engine instead.

export interface Concept {
  name: string;
  /** Other words that lead here. A plural with "s" needs no mention. */
  also?: string[];
  text: string;
  /** The name of the lesson that shows it. */
  lesson?: string;
}

export const CONCEPTS: Concept[] = [
  {
    name: "allocation",
    also: ["allocate", "allocated"],
    lesson: "allocation",
    text: "Taking memory for a new object, array, string or closure. Each one is quick, but the garbage collector must clear them all away later.",
  },
  {
    name: "allocation site",
    lesson: "allocation-sites",
    text: "A place in the source that makes arrays, such as `[]`. It remembers what its arrays came to hold, and makes the next ones ready for that.",
  },
  {
    name: "assumption",
    lesson: "lazy-deopt",
    text: "Something that optimized code relies on without testing it, such as a variable keeping its value. The engine watches for a change, and then throws the code away.",
  },
  {
    name: "bet",
    also: ["speculate", "speculating", "speculation", "speculative"],
    lesson: "why-speculate",
    text: "The compiler's guess that the values to come will be like those so far. Making such guesses is called speculation. A lost bet costs time, but never changes a result.",
  },
  {
    name: "boxed",
    also: ["boxing", "heap number"],
    lesson: "boxed-numbers",
    text: "A number that is not a small integer does not fit in a tagged value, so it is put in a little object of its own. V8 calls that box a heap number.",
  },
  {
    name: "built-in",
    lesson: "built-ins",
    text: "A function that comes with the language, such as `Math.floor` or an array's `map`. The compiler knows the common ones, and can replace a call with their code.",
  },
  {
    name: "bytecode",
    lesson: "getting-hot",
    text: "Your program, translated into simple steps such as “add these two values”. It is what the interpreter runs.",
  },
  {
    name: "call target",
    lesson: "inlining",
    text: "The function that a call goes to. A call such as `callback(x)` can have another target each time that it runs.",
  },
  {
    name: "checker",
    lesson: "overflow",
    text: "Bailout runs your program a second time with only the interpreter, and compares the two runs. The header shows the verdict. Real engines have no such thing.",
  },
  {
    name: "closure",
    text: "A function together with the variables around it. Each time that a function expression runs, it makes a new closure of the same code.",
  },
  {
    name: "compiler",
    also: ["optimizer", "compilation", "compile", "compiled", "compiling", "JIT"],
    lesson: "getting-hot",
    text: "The part of the engine that translates a hot function into machine code. It works while the program runs, so it is called a just-in-time compiler, or JIT. Each translation is a compilation.",
  },
  {
    name: "constant field",
    lesson: "constant-fields",
    text: "A property that no object of its shape has ever changed after it was first set. If the compiler knows the object, it can build the value into the code.",
  },
  {
    name: "context",
    text: "A record on the heap for the variables of a function that its closures use. They are kept there, and not in its frame, because a closure can outlive the call.",
  },
  {
    name: "deopt",
    also: ["deoptimization", "deoptimize", "deoptimized", "deoptimizing"],
    lesson: "first-guard",
    text: "Short for deoptimization. Optimized code has lost a bet, so it stops and is thrown away. The interpreter carries on from the same place, with the same values.",
  },
  {
    name: "deopt loop",
    lesson: "deopt-loops",
    text: "A function is optimized and deoptimized again and again, so that the time goes into compiling it.",
  },
  {
    name: "deopt point",
    lesson: "first-guard",
    text: "A place where optimized code can hand over to the interpreter: each guard, and each call. Most of them are never used.",
  },
  {
    name: "deopt table",
    also: ["deoptimizer"],
    lesson: "overflow",
    text: "For each deopt point, a list of where the machine code keeps each variable, and in which form. The deoptimizer reads it to rebuild the interpreter's frames.",
  },
  {
    name: "dictionary mode",
    also: ["dictionary", "dictionaries", "hash table"],
    lesson: "dictionaries",
    text: "The object keeps its properties in a hash table, like a `Map`, instead of at fixed places. Keys can come and go cheaply, but each read has to search.",
  },
  {
    name: "double",
    also: ["float64", "floating-point"],
    lesson: "field-representations",
    text: "A 64-bit floating-point number, which can have a fraction. Every JavaScript number behaves like one, even when the engine stores it as an integer.",
  },
  {
    name: "eager deopt",
    lesson: "first-guard",
    text: "The usual kind of deopt: a guard in the running code fails, and the code stops at once.",
  },
  {
    name: "elements kind",
    also: ["kind of elements", "kinds of elements"],
    lesson: "elements-kinds",
    text: "What an array is laid out to hold: only small integers, only numbers, or anything; and each with or without holes. It is part of the array's shape.",
  },
  {
    name: "engine",
    lesson: "why-speculate",
    text: "The program that runs JavaScript. Every browser has one, and so does Node.",
  },
  {
    name: "escape analysis",
    also: ["escape"],
    lesson: "escape-analysis",
    text: "An object escapes when other code can reach it. If the compiler sees that one never does, it keeps the properties as plain variables and does not make the object.",
  },
  {
    name: "feedback",
    lesson: "getting-hot",
    text: "The interpreter's notes on what each operation has met, such as “only small integers”. The compiler bases its bets on them.",
  },
  {
    name: "finding",
    lesson: "findings",
    text: "A cost that your program could avoid. The Findings tab lists each with its line, its cause and one thing to try.",
  },
  {
    name: "frame",
    lesson: "overflow",
    text: "The memory of one running call: its variables, and how far it has got. The interpreter and optimized code lay it out differently.",
  },
  {
    name: "garbage collector",
    also: ["collector", "garbage collection"],
    lesson: "allocation",
    text: "The part of the engine that finds objects which the program can no longer reach, and frees their memory.",
  },
  {
    name: "guard",
    lesson: "first-guard",
    text: "A quick test in optimized code that a bet still holds. When it fails, the code deoptimizes. The page then says that the guard fired.",
  },
  { name: "heap", text: "The part of memory in which objects, arrays and strings lie." },
  {
    name: "hole",
    also: ["holey", "packed"],
    lesson: "sparse-arrays",
    text: "An index below an array's length at which nothing is stored. An array that may have holes is holey, and one that cannot is packed.",
  },
  {
    name: "hot",
    lesson: "getting-hot",
    text: "Code is hot when it has run so often that compiling it is likely to pay off. Until then it is cold.",
  },
  {
    name: "inline cache",
    lesson: "polymorphism",
    text: "The memory of one property access in the source: which shapes it has met, and where each of them keeps the property.",
  },
  {
    name: "inlining",
    also: ["inline", "inlined"],
    lesson: "inlining",
    text: "The compiler copies the body of a called function into its caller. That saves the call, and lets it optimize the two together.",
  },
  {
    name: "instruction",
    lesson: "why-speculate",
    text: "One step of the processor, such as adding two registers. Bailout gives all costs in instructions. It counts those of optimized code, and estimates the rest.",
  },
  {
    name: "int32",
    also: ["32-bit integer"],
    lesson: "overflow",
    text: "32 bits, read as a whole number with a sign: from -2147483648 to 2147483647.",
  },
  {
    name: "interpreter",
    also: ["interpreted"],
    lesson: "why-speculate",
    text: "The part of the engine that runs bytecode, one step at a time. It starts at once and handles any value, but it is slow.",
  },
  {
    name: "invalidated",
    also: ["invalidate", "invalidation"],
    lesson: "lazy-deopt",
    text: "Optimized code is invalidated when one of its assumptions stops being true. It is never entered again.",
  },
  {
    name: "IR",
    also: ["intermediate representation", "SSA"],
    lesson: "truncation",
    text: "Intermediate representation: the compiler's working form of a function, between bytecode and machine code. Each line computes one value and names it. No name is assigned twice, which is called SSA form.",
  },
  {
    name: "lazy deopt",
    lesson: "lazy-deopt",
    text: "Optimized code was invalidated while it waited for a call to return. It deoptimizes as soon as that call ends.",
  },
  {
    name: "live range",
    also: ["spill"],
    text: "The instructions during which a value is still needed, and so must stay in a register. When the registers run out, the compiler moves a value to the stack for a while, which is called a spill.",
  },
  {
    name: "machine code",
    also: ["optimized code", "x86"],
    lesson: "why-speculate",
    text: "Instructions that the processor runs directly. Bailout's compiler writes them for 32-bit x86 processors, and an emulator in this page runs them.",
  },
  {
    name: "megamorphic",
    lesson: "many-shapes",
    text: "A property access that has met more than four shapes. It stops remembering them, and looks the property up each time.",
  },
  {
    name: "monomorphic",
    lesson: "polymorphism",
    text: "A property access that has met only one shape. This is the fastest case.",
  },
  {
    name: "native",
    lesson: "first-guard",
    text: "A command to the engine that starts with `%`, such as `%OptimizeFunctionOnNextCall(f)`. It is not JavaScript. Node accepts natives with the flag `--allow-natives-syntax`.",
  },
  {
    name: "on-stack replacement",
    also: ["OSR"],
    lesson: "on-stack-replacement",
    text: "The engine compiles a function while it is in a long loop, and switches to the machine code in the middle of that call. It is called OSR for short.",
  },
  {
    name: "out of bounds",
    also: ["bounds check"],
    lesson: "out-of-bounds",
    text: "An index below 0, or at or past the length. Optimized code tests each index for this, unless it can prove that there is no need.",
  },
  {
    name: "overflow",
    lesson: "overflow",
    text: "The result of integer arithmetic is too large for its 32 bits. The processor drops the rest and sets a flag, which a guard tests.",
  },
  {
    name: "pointer",
    text: "The address of something in memory. A variable that holds an object really holds a pointer to it.",
  },
  {
    name: "polymorphic",
    lesson: "polymorphism",
    text: "A property access that has met two to four shapes. Optimized code tests for each in turn, which is still fast.",
  },
  {
    name: "register",
    lesson: "overflow",
    text: "One of the few places inside the processor that hold a value while it is worked on, such as `eax`. The interpreter's numbered slots, such as `r0`, are called registers too.",
  },
  {
    name: "representation",
    lesson: "field-representations",
    text: "The form in which a value is stored: as a small integer, a double or a pointer, say. A program cannot tell the difference, except by its speed.",
  },
  {
    name: "runtime",
    also: ["slow path"],
    lesson: "findings",
    text: "The engine's general routines, which handle any case. Optimized code calls them for whatever it cannot do in a few instructions. That is its slow path.",
  },
  {
    name: "safepoint",
    text: "A place in optimized code where the garbage collector may run. A table says which values are pointers there.",
  },
  {
    name: "shape",
    also: ["hidden class", "hidden classes"],
    lesson: "hidden-classes",
    text: "A description of which properties an object has and where they lie, shared by all objects that were built the same way. It is also called a hidden class, and in V8 a map.",
  },
  {
    name: "small integer",
    also: ["Smi"],
    lesson: "first-guard",
    text: "A whole number from about minus one billion to one billion (31 bits). It is stored directly in the variable and needs no memory of its own. V8 calls it a Smi.",
  },
  {
    name: "sparse",
    also: ["dictionary elements"],
    lesson: "sparse-arrays",
    text: "An array with very large gaps keeps its elements in a hash table instead of in a row. That saves memory, and makes each read a search.",
  },
  {
    name: "stack",
    lesson: "overflow",
    text: "The part of memory that holds the frames of all running calls. Optimized code also puts values there when it runs out of registers. `[ebp+12]` is such a place.",
  },
  {
    name: "tagged",
    lesson: "same-bits",
    text: "The form in which the interpreter keeps every value. The lowest bit is a tag, which says whether the rest is a small integer or a pointer.",
  },
  { name: "tick", text: "Bailout's unit of progress: one call of a function, or one turn of a loop." },
  {
    name: "tier",
    lesson: "getting-hot",
    text: "One of an engine's ways to run code. Bailout has two, the interpreter and optimized code. V8 has more in between.",
  },
  {
    name: "truncation",
    lesson: "truncation",
    text: "Operators such as `|` use only the low 32 bits of a number. When nothing else sees the number, the compiler need not compute the rest.",
  },
  {
    name: "uint32",
    also: ["unsigned"],
    lesson: "same-bits",
    text: "32 bits, read as a whole number without a sign: from 0 to 4294967295. The operator `>>>` gives one.",
  },
  {
    name: "V8",
    also: ["TurboFan", "Crankshaft"],
    text: "The JavaScript engine of Chrome and Node, which Bailout is modelled on. Its optimizing compiler is TurboFan, which replaced Crankshaft in 2017.",
  },
  {
    name: "warm-up",
    lesson: "on-stack-replacement",
    text: "The start of a run, while code gathers feedback and gets hot. Deopts at code that had never run before are a normal part of it, and need no fix.",
  },
];
