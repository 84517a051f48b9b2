import { addDays, differenceInBusinessDays, format, formatDistance, parse, parseISO } from "date-fns";

const start = parseISO("2024-02-27T13:45:00Z");
const days = Array.from({ length: 300 }, (_, i) =>
  format(addDays(start, i), "EEEE, do MMMM yyyy 'week' I, h:mm a"),
);
console.log(days[2], days[299], differenceInBusinessDays(addDays(start, 100), start));
console.log(
  parse("03/01/2021", "dd/MM/yyyy", start),
  formatDistance(start, addDays(start, 45), { addSuffix: true }),
);
