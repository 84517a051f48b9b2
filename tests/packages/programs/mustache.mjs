import Mustache from "mustache";

const view = {
  items: Array.from({ length: 300 }, (_, i) => ({ name: `<${i}>`, odd: i % 2 })),
  loud: () => (text, render) => render(text).toUpperCase(),
};
const text = Mustache.render("{{#items}}{{>item}}{{/items}}{{#loud}}end{{/loud}}", view, {
  item: "{{name}}{{^odd}}!{{/odd}} ",
});
console.log(text.length, text.slice(-100));
