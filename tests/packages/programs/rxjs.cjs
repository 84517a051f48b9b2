const {
  bufferCount,
  filter,
  from,
  interval,
  lastValueFrom,
  map,
  mergeMap,
  range,
  scan,
  take,
  toArray,
} = require("rxjs");

range(1, 1000)
  .pipe(
    filter((n) => n % 2),
    map((n) => n * n),
    scan((sum, n) => sum + n * 10, 0),
    bufferCount(250),
  )
  .subscribe((sums) => console.log(sums.at(-1)));
lastValueFrom(
  interval(1).pipe(
    take(4),
    mergeMap((n) => from(Promise.resolve(n * 2))),
    toArray(),
  ),
).then(console.log);
