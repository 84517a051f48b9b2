import dayjs from "dayjs";
import duration from "dayjs/plugin/duration.js";
import relativeTime from "dayjs/plugin/relativeTime.js";

dayjs.extend(duration);
dayjs.extend(relativeTime);
const start = dayjs("2024-01-31T08:00:00");
const months = Array.from({ length: 200 }, (_, i) =>
  start.add(i, "month").endOf("week").format("ddd D MMM YYYY HH:mm"),
);
console.log(months[1], months[199], start.from("2020-01-01"), dayjs.duration(1e9).toISOString());
