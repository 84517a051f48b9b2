const Papa = require("papaparse");

const rows = Array.from({ length: 300 }, (_, i) => ({
  id: i,
  name: `"N", no. ${i}`,
  share: i / 8,
  on: i % 3 === 0,
}));
const text = Papa.unparse(rows);
const { data, meta } = Papa.parse(text, { header: true, dynamicTyping: true });
console.log(text.length, data.length, data[299], meta.fields);
console.log(Papa.parse('a;b\n1;"open').errors);
