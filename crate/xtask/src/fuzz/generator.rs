//! Seeded programs that warm functions up on some kinds of value and then show them others.
//!
//! Every loop has a small fixed count and a function calls only earlier ones, so they all end.
//! A statement is a line, or a line that opens a block, which is what the shrinker relies on.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// The helpers and classes that every program starts with.
pub const PRELUDE: &str = include_str!("prelude.js");

// In a template, `@` and a letter stand for something that `Generator::placeholder` makes.
#[rustfmt::skip]
const ARITHMETIC: &[&str] = &[
    "(@e + @e)", "(@e + @e)", "(@e - @e)", "(@e * @e)", "(@e * @k)", "(@e / @e)", "(@e / @k)", "(@e % @e)", "(@e % @k)",
    "(@e & @e)", "(@e | @e)", "(@e ^ @e)", "(@e << @e)", "(@e >> @e)", "(@e >>> @e)", "(@e >>> 0)", "(@e >>> 0)",
    "(@e | 0)", "(@e | 0)", "(@e & 31)", "(@e & 255)", "(- @e)", "(~@e)", "(+ @e)", "(@v++)", "(--@v)", "(@c ? @e : @e)",
    "Math.abs(@e)", "Math.floor(@e)", "Math.ceil(@e)", "Math.round(@e)", "Math.trunc(@e)", "Math.sqrt(@e)",
    "Math.min(@e, @e)", "Math.max(@e, @e)", "Math.imul(@e, @e)", "Math.clz32(@e)", "Math.fround(@e)", "(1 / @e)", "@f",
];
#[rustfmt::skip]
const HEAP_READS: &[&str] = &[
    "@o.x", "@o.y", "@o.x", "@o.z", "@o.sum", "@o.scale(@e)", "@a[@i]", "@a[@i]", "@a[@e]", "@a.length", "@t[@i]", "@t[@e]",
    "list.pop()", "total", "limit", "table.y", "text.charCodeAt(@e)", "text[@i]", "text.length", "@f", "@f", "@c",
    "(@e ?? @e)", "(@e || @e)", "(@e && @e)", "(typeof @e)", "(() => @e)()", "count(@e, @e)", "forward(@o, @e)",
    "new Point(@e, @e).sum", "[@e, @e][@i]", "({ x: @e, y: @e }).x", "next()", "@o[@c ? 'x' : 'y']", "@o?.x",
];
#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "(@e < @e)", "(@v < @k)", "(@v >= @k)", "(@v > @v)", "(@e <= @e)", "(@e === @e)", "(@v === @k)", "(@e !== @e)",
    "(@e == @e)", "(!@e)", "@v", "(@c && @c)", "(@c || @c)", "(@v >= 0 && @v < 32)", "(typeof @v === 'number')",
    "(typeof @v === 'string')", "(@v == null)", "(@v === undefined)", "(@o instanceof Point)", "(@o === @o)",
];
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "@v = @e;", "@v = @e;", "@v = @e;", "@v += @e;", "@v = (@v * 31 + @e) >>> 0;", "@v = (@v + @e) | 0;", "note(@e);",
    "if (@c) return @e;",
];
#[rustfmt::skip]
const HEAP_WRITES: &[&str] = &[
    "@o.x = @e;", "@o.y += @e;", "@o.z = @e;", "@a[@i] = @e;", "@a[@i] = @e;", "@t[@i] = @e;", "list.push(@e);", "total = @e;",
    "total++;", "if (@c) limit = @e;", "local = { x: @e, y: @e };", "local = new Point(@e, @e);", "local = new Heavy(@e);",
    "pair = [@e, @e];", "[@v, @v] = [@e, @e];", "({ x: @v, y: @v } = @o);", "if (@c) throw @e;", "if (@c) disturb(@k);",
    "if (@c) kept = @o;", "if (@c) delete @o.y;", "@v = pair.reduce((sum, item) => sum + item, @e);",
    "{ const inner = { x: @e }, outer = { inner, y: @e }; inner.outer = outer; @v = @e; outer.inner.x += @e; @v = inner.x; }",
];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "if (@c) {@b}", "if (@c) {@b} else {@b}", "for (let @n = 0; @l < 3; @l++) {@b}", "for (let @n = 3; @l > 0; @l--) {@b}",
    "for (let @n = 0; @l < 4; @l++) {\nif (@c) continue;@b\nif (@c) break;\n}", "for (const @n of pair.slice(0, 3)) {@b}",
    "for (let @n = 0; @l < 3; @l++) {\nif (@l === 1) %OptimizeOsr();@b}", "for (const @n of [@k, @k]) {@b}",
    "for (let @n = 0; @l < list.length && @l < 3; @l++) {\n@v += list[@l];@b}", "try {@b} catch (error) {\nnote(error);@b}",
    "try {@b} finally {@b}", "switch (@e) {\ncase 0:@b\ncase 1:@b\nbreak;\ndefault:@b}",
];
const SMALL: &[&str] = &["0", "1", "2", "3", "4", "5", "7", "8", "12", "31", "100", "(-1)", "(-3)"];
#[rustfmt::skip]
const EDGES: &[&str] = &[
    "0", "(-0)", "(-1)", "32", "33", "65536", "46341", "1073741823", "1073741824", "(-1073741824)", "(-1073741825)",
    "2147483647", "2147483648", "(-2147483648)", "4294967295", "4294967296", "9007199254740991", "1000000007",
];
const FRACTIONS: &[&str] =
    &["0.5", "(-0.5)", "1.5", "2.5", "(-7.25)", "1e21", "NaN", "Infinity", "(-Infinity)", "5e-324"];
const OTHERS: &[&str] = &["true", "false", "null", "undefined", "'7'", "''", "'x'", "loud"];
#[rustfmt::skip]
const OBJECTS: &[&str] = &[
    "new Point(@p, @p)", "{ x: @p, y: @p }", "new Heavy(@p)", "{ y: @p, x: @p }", "{ x: @p, y: @p, z: @p }",
    "Object.create(table)", "Object.freeze({ x: @p, y: @p })",
];
const LISTS: &[&str] =
    &["[@p, @p, @p, @p]", "[@p, @p, @p, @p, @p, @p, @p, @p]", "[@p, , @p, @p]", "[]", "new Array(4)"];

struct Generator {
    random: SmallRng,
    /// How many functions are there to call.
    functions: usize,
    /// The loop variables in scope.
    counters: usize,
    expression_depth: usize,
    block_depth: usize,
    /// How many of the pools of values the arguments are drawn from.
    pools: usize,
    /// How often an expression or statement touches the heap.
    heap_share: f64,
}

/// The program for a seed, without the prelude.
pub fn program(seed: u64) -> String {
    let mut random = SmallRng::seed_from_u64(seed);
    let heap_share = *[0.0, 0.15, 0.4].choose(&mut random).unwrap_or(&0.0);
    let mut generator = Generator {
        random,
        functions: 0,
        counters: 0,
        expression_depth: 0,
        block_depth: 0,
        pools: 1,
        heap_share,
    };
    let mut text = String::new();
    for function in 0..generator.random.random_range(1..4) {
        generator.pools = 2;
        text += &format!("function f{function}(a, b, c, object, list) {{\n");
        text += &generator
            .expand("let d = @k, e = @k, local = { x: a, y: @k }, pair = [b, @k];@b@b\nreturn @e;\n}\n");
        generator.functions += 1;
    }
    let last = generator.functions - 1;
    for round in 0..4 {
        for call in 0..9 {
            generator.pools = if call < 5 { round.max(1) } else { generator.random.random_range(2..5) };
            if call == 3 {
                let function = if generator.random.random_bool(0.7) {
                    last
                } else {
                    generator.random.random_range(0..=last)
                };
                text += &format!(
                    "%PrepareFunctionForOptimization(f{function}); %OptimizeFunctionOnNextCall(f{function});\n"
                );
            }
            let variety = if call < 5 { 1 + round } else { OBJECTS.len() };
            let (object, list) =
                (generator.pick(&OBJECTS[..variety]), generator.pick(&LISTS[..variety.min(LISTS.len())]));
            text += &generator.expand(&format!("attempt(f{last}, @p, @p, @p, {object}, {list});\n"));
        }
    }
    text
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.random).copied().unwrap_or_default()
    }

    fn one_of(&mut self, templates: &[&'static str]) -> String {
        let template = self.pick(templates);
        self.expand(template)
    }

    fn expand(&mut self, template: &str) -> String {
        let counters = self.counters;
        let mut parts = template.split('@');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (letter, rest) = part.split_at(1);
            text += &self.placeholder(letter);
            text += rest;
        }
        self.counters = counters;
        text
    }

    fn placeholder(&mut self, letter: &str) -> String {
        match letter {
            "e" => self.expression(),
            "c" => self.deeper(CONDITIONS),
            "b" => self.block(),
            "v" => self.one_of(&["a", "b", "c", "d", "e"]),
            "o" => self.one_of(&["object", "object", "local"]),
            "a" => self.one_of(&["list", "list", "pair"]),
            "t" => self.one_of(&["words", "bytes", "floats", "clamped"]),
            "i" => self.one_of(&["0", "1", "(@e & 1)", "(@e & 3)", "(@e & 7)"]),
            "k" => {
                let pool = *[SMALL, SMALL, SMALL, SMALL, EDGES, FRACTIONS]
                    .choose(&mut self.random)
                    .unwrap_or(&SMALL);
                self.one_of(pool)
            }
            "p" => {
                let pool = if self.random.random() { 0 } else { self.random.random_range(0..self.pools) };
                self.one_of([SMALL, EDGES, FRACTIONS, OTHERS][pool])
            }
            "f" if self.functions > 0 && self.counters < 2 => {
                let callee = self.random.random_range(0..self.functions);
                self.expand(&format!("f{callee}(@e, @e, @v, @o, @a)"))
            }
            "f" => self.expression(),
            "n" => {
                self.counters += 1;
                format!("i{}", self.counters)
            }
            "l" => format!("i{}", self.counters),
            _ => unreachable!("no template has @{letter}"),
        }
    }

    fn expression(&mut self) -> String {
        if self.random.random_range(0..4) <= self.expression_depth {
            return self.one_of(if self.counters > 0 {
                &["@v", "@v", "@k", "@l"]
            } else {
                &["@v", "@v", "@k"]
            });
        }
        let reads_heap = self.random.random_bool(self.heap_share);
        self.deeper(if reads_heap { HEAP_READS } else { ARITHMETIC })
    }

    fn deeper(&mut self, templates: &[&'static str]) -> String {
        self.expression_depth += 1;
        let text = self.one_of(templates);
        self.expression_depth -= 1;
        text
    }

    fn block(&mut self) -> String {
        self.block_depth += 1;
        let mut text = String::from("\n");
        for _ in 0..self.random.random_range(1..3) {
            let nests = self.block_depth < 3 && self.random.random_bool(0.35);
            let writes_heap = self.random.random_bool(self.heap_share);
            text += &self.one_of(if nests {
                BLOCKS
            } else if writes_heap {
                HEAP_WRITES
            } else {
                STATEMENTS
            });
            text += "\n";
        }
        self.block_depth -= 1;
        text
    }
}
