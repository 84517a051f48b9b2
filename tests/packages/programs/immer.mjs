import { enableMapSet, enablePatches, produce, produceWithPatches } from "immer";

enableMapSet();
enablePatches();
let state = { todos: [], seen: new Set(), untouched: {} };
const first = state;
for (let i = 0; i < 150; i++) {
  state = produce(state, (draft) => {
    draft.todos.push({ id: i, done: false });
    draft.todos[i >> 1].done = true;
    draft.seen.add(i % 4);
  });
}
console.log(state.todos[74], state.seen, state.untouched === first.untouched, Object.isFrozen(state.todos));
console.log(produceWithPatches({ a: [1], b: 2 }, (draft) => void draft.a.unshift(draft.b)));
