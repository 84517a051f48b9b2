import { applyMiddleware, combineReducers, legacy_createStore as createStore } from "redux";

const total = (state = 0, action) => (action.type === "add" ? state + action.amount : state);
const recent = (state = [], action) => (action.type === "add" ? [...state.slice(-2), action.amount] : state);
const thunks = (store) => (next) => (action) =>
  typeof action === "function" ? action(store.dispatch) : next(action);
const store = createStore(combineReducers({ total, recent }), applyMiddleware(thunks));
let changes = 0;
store.subscribe(() => changes++);
for (let i = 0; i < 500; i++)
  store.dispatch((dispatch) => dispatch({ type: "add", amount: i < 400 ? i : i / 8 }));
console.log(store.getState(), changes);
