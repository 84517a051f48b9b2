// An object made by Object.create(null) is a dictionary from the start.
const TURNS = 400;
const settings = Object.create(null); // cause: dictionary-object // fix: const settings = {};
settings.brightness = 12;
settings.contrast = 3;
settings.ceiling = 255;
const pixels = Uint8Array.from({ length: 900 }, (_, i) => (i * 31) % 128);
const adjusted = new Uint8Array(pixels.length);
function adjust(options) {
  for (let i = 0; i < pixels.length; i++) {
    const value = pixels[i] * options.contrast + options.brightness; // cause: dictionary-object
    adjusted[i] = Math.min(value, options.ceiling); // cause: dictionary-object
  }
}
for (let t = 0; t < TURNS; t++) adjust(settings);
console.log(adjusted[1], adjusted[4]);
