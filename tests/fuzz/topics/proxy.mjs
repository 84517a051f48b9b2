// Proxies and Reflect. The traps change variables, so code that keeps a value across one goes wrong.

const lines = ([text]) => text.trim().split(/\n\s*/);

const HANDLERS = lines`
  {}
  { get: (target, key, receiver) => (d++, Reflect.get(target, key, receiver)) }
  { get: (target, key) => (typeof key === 'symbol' || key in target ? target[key] : @k) }
  { set(target, key, value) { local.x = value; return Reflect.set(target, key, value); } }
  { set: () => @c, deleteProperty: () => @c }
  { has: (target, key) => (total++, key !== 'z' && key in target) }
  { getPrototypeOf: (target) => (local.y = @k, @c ? Point.prototype : Reflect.getPrototypeOf(target)) }
  { getOwnPropertyDescriptor: (target, key) => (local.x++, Reflect.getOwnPropertyDescriptor(target, key)) }
  { ownKeys: (target) => (e = @k, Reflect.ownKeys(target).reverse()) }`;

export const PROXIES = {
  shown: ["total"],
  e: lines`
    @O.x
    @O[@K]
    (local.x + @O.y + local.x)
    Reflect.get(@O, @K)
    Reflect.ownKeys(@O).length
    Reflect.apply(twice, null, [adder(@e), @e])
    new Proxy(adder(@e), { apply: (f, self, list) => (d++, f(list[0] + @k)) })(@e)
    new (new Proxy(Point, { construct: (Class, list) => (e++, new Class(list[1], list[0])) }))(@e, @e).x
    Reflect.construct(Point, [@e, @e], Heavy).sum`,
  c: [
    "(@O instanceof Point)",
    "(@K in @O)",
    "Reflect.set(@O, @K, @e)",
    "Reflect.deleteProperty(@O, @K)",
    "Array.isArray(@A)",
  ],
  O: [...HANDLERS.map((handler) => `new Proxy(@O, ${handler})`), "Object.create(@O)"],
  A: HANDLERS.slice(0, 6).map((handler) => `new Proxy(@A, ${handler})`),
  statements: lines`
    local = @O;
    pair = @A;
    @O.x = @e;
    @O[@K] = @e;
    @A.forEach((item) => { @v += item; });
    { const before = local.y; @v = (@O instanceof Point) + before + local.y; }
    { const { proxy, revoke } = Proxy.revocable(@O, {}); if (@c) revoke(); @v = proxy.x; }`,
  nests: ["for (const key in @O) { @v += local.x; note(key); }"],
};
