const Handlebars = require("handlebars");

Handlebars.registerHelper("money", (value) => value.toFixed(2));
Handlebars.registerPartial(
  "row",
  "<li>{{@index}} {{name}}: {{#if price}}{{money price}}{{else}}free{{/if}}</li>",
);
const page = Handlebars.compile("<h1>{{title}}</h1>{{#each items}}{{> row}}{{/each}}");
const html = page({
  title: "A & B",
  items: Array.from({ length: 300 }, (_, i) => ({ name: `<${i}>`, price: i / 3 })),
});
console.log(html.length, html.slice(0, 200));
