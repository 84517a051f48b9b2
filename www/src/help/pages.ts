/** By where the focus is. */
export const KEYS: Record<string, Record<string, string>> = {
  Anywhere: {
    "Ctrl+Enter": "Run the program again",
    Escape: "Close a menu or Help, or restore a maximized pane",
    "Ctrl+P": "Print the deopt with its source",
  },
  "In the editor": {
    "Ctrl+Z": "Undo",
    "Ctrl+F": "Find and replace",
    "Tab, Shift+Tab": "Indent more, or less",
    "Escape, then Tab": "Leave the editor",
    "Arrow keys": "Move the caret, which selects the deopt point under it",
  },
  "In the views": {
    "← →": "On a tab: go to the one before or after it",
    "↑ ↓ Home End": "In a listing: select a row, and light up its source",
    "← → Home End":
      "In the picture of a deopt, and while stepping: go a step back or forward, or to either end",
    "Shift+← Shift+→": "While stepping: go by a whole bytecode. Escape ends the stepping",
    "+ - 0": "In the graph: zoom in, out, or to full size",
  },
  "On the divider between two panes": {
    "Arrow keys": "Move it",
    Enter: "Put it back",
  },
  "In the timeline": {
    "Ctrl+wheel": "Zoom in or out. Dragging over the tracks zooms in too",
    "Shift+wheel": "Go to an earlier or a later part",
  },
};

export const DIFFERENCES: Record<string, string> = {
  "Code gets hot sooner":
    "Bailout compiles a function of a small program after 300 calls, so that examples can be short. V8 waits for thousands. Choose the tier “v8” in the Optimizer menu to wait as long as it does.",
  "There is one compiler":
    "V8 has further tiers between its interpreter and TurboFan, and compiles on another thread. Bailout has one compiler and waits for it, so every run of a program is the same.",
  "Costs are not times":
    "Bailout counts the instructions of optimized code, and estimates what V8 would pay for everything else. Use the figures to compare two versions of a program, and then time the better one in a real engine.",
  "Small integers have 31 bits":
    "That is as in Chrome. In Node they have 32, so a number between one and two billion fails a `not a Smi` guard here but not there.",
  "The machine is a 32-bit x86":
    "It is emulated, and has fewer registers than your computer. V8's machine code for the same function looks similar, but is not the same.",
  "Unsigned integers stay in registers":
    "Bailout keeps the result of `>>>` as a uint32 wherever that is safe, as Crankshaft did. Today's V8 may deoptimize with `lost precision` instead.",
  "Only the language is here":
    "Programs can use modules, timers and `console`. Files, the network, the DOM, `Intl` and WebAssembly are left out.",
  "To ask V8 itself":
    "Save a lesson's program, and run it with `node --allow-natives-syntax --trace-deopt`. The V8 tab sets V8's deopts beside Bailout's.",
};
