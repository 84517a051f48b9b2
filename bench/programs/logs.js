// Regular expressions: a web server's log is parsed, searched and rewritten.

let seed = 3;
const random = (limit) => {
  seed = (seed * 16807) % 2147483647;
  return seed % limit;
};
const pick = (choices) => choices[random(choices.length)];

const line = () =>
  `10.${random(4)}.${random(256)}.${random(256)} [${String(random(24)).padStart(2, "0")}:${10 + random(50)}] ` +
  `"${pick(["GET", "POST", "PUT"])} /${pick(["user-list", "order-item", "site-map"])}/${random(1000)}` +
  `?page=${random(9)}&sort=${pick(["name", "date"])}" ${pick([200, 200, 404, 500])} ${random(9000)}`;
const log = Array.from({ length: 4000 }, line).join("\n");

const ENTRY = /^(?<host>[\d.]+) \[(\d\d):\d\d\] "(?<method>\w+) (?<path>[^?"]+)(\?[^"]*)?" (\d{3}) (\d+)$/;

let checksum = 0;
for (let round = 0; round < 12; round++) {
  const bytesByHour = {};
  for (const entry of log.split(/\r?\n/)) {
    const { groups, 2: hour, 5: query, 6: status, 7: bytes } = ENTRY.exec(entry);
    if (/^[45]/.test(status)) continue;
    bytesByHour[`h${hour}`] = (bytesByHour[`h${hour}`] ?? 0) + Number(bytes);
    checksum += groups.path.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()).length;
    for (const [, name, value] of query.matchAll(/(\w+)=(\w+)/g)) checksum += name.length + value.length;
  }
  checksum += log.replace(/\d+\.\d+\.\d+\.\d+/g, "x.x.x.x").length + Math.max(...Object.values(bytesByHour));
  checksum %= 1000003;
}
print(`checksum ${checksum}`);
