const ejs = require("ejs");

const page = ejs.compile(
  "<% for (const item of items) { %><li><%= item.name %>: <%- item.price * rate %></li><% } %>",
);
const items = Array.from({ length: 300 }, (_, i) => ({ name: `<${i}>`, price: i }));
console.log(page({ items, rate: 2 }).slice(-80), page({ items, rate: 0.5 }).length);
