// One hand-written helper serves every query, so it cannot know which test it will call.
const TURNS = 150;
const ages = Array.from({ length: 900 }, (_, i) => (i * 37) % 95);
function countWhere(list, test) {
  let count = 0;
  for (let i = 0; i < list.length; i++) if (test(list[i])) count++; // cause: call-not-inlined // fix: for (let i = 0; i < list.length; i++) if (list[i] >= test.from && list[i] < test.to) count++;
  return count;
}
const isChild = (age) => age < 18; // fix: const isChild = { from: 0, to: 18 };
const isAdult = (age) => age >= 18 && age < 65; // fix: const isAdult = { from: 18, to: 65 };
const isSenior = (age) => age >= 65; // fix: const isSenior = { from: 65, to: 200 };
let last;
for (let t = 0; t < TURNS; t++) last = [isChild, isAdult, isSenior].map((test) => countWhere(ages, test));
console.log(last.join(" "));
