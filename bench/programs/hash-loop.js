// The kind of loop that people post and time.

function hash(count) {
  let h = 0;
  for (let i = 0; i < count; i++) h = (h * 31 + i) >>> 0;
  return h;
}
print(`hash ${hash(1e8)}`);
