const moment = require("moment");

require("moment/locale/de");
const start = moment.utc("29.02.2024 10:30", "DD.MM.YYYY HH:mm");
const weeks = Array.from({ length: 200 }, (_, i) => start.clone().add(i, "weeks").format("LLLL [KW] W"));
console.log(weeks[199], start.locale("en").from("2021-06-01T00:00:00Z"), moment.duration("P1Y2M3D").asDays());
