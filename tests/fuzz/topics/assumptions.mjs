// Constant fields, field types, stable shapes and boxes. `meddle` changes them while the code waits in a call.

const lines = ([text]) => text.trim().split(/\n\s*/);

export const ASSUMPTIONS = {
  shown: ["gear", "rig", "spare"],
  e: lines`
    gear.teeth
    gear.ratio
    rig.gear.ratio
    rig.gear.teeth
    spare.ratio
    (gear.ratio + meddle(@e) + gear.ratio)
    (rig.gear.teeth + meddle(@e) + rig.gear.teeth)
    (spare.teeth + meddle(@e) + spare.ratio)
    new Rig(new Gear(@e, @e)).gear.ratio
    ({ gear: new Gear(@k, @e) }).gear.ratio
    ({ ...gear }).ratio`,
  O: ["gear", "rig.gear", "spare", "new Gear(@e, @e)", "Object.freeze(new Gear(@k, @e))"],
  statements: lines`
    meddle(@e);
    gear.ratio = @e;
    rig.gear.ratio += @e;
    rig.gear = new Gear(@k, @e);
    spare = new Gear(@e, 0.5);
    if (@c) rig.gear = @O;
    if (@c) spare = @O;
    if (@c) delete gear.ratio;
    { const before = gear.ratio, made = new Gear(1, before); made.ratio *= @e; gear.ratio++; note([before, made]); }
    { const made = new Gear(@k, @v); made.ratio += 0.5; @v = @e + made.ratio; if (@c) spare = made; }`,
};
