//! Refuses a script that is nested too deeply, before anything recurses over it.
//!
//! The parser and the passes after it use the host's stack, which in a browser is small and whose
//! overflow cannot be caught. So this goes through the tokens first and keeps an upper bound on the
//! height of the syntax tree. Brackets are not enough: `a + b + c` and `if … else if …` have none,
//! and each link of such a chain is one more level. The costs below are the bytes of stack that a
//! level of each kind was measured to take, as wasm in Chromium, in the worse of its two compilers.

use crate::{Refusal, Span};
use oxc_syntax::identifier::{is_identifier_part, is_irregular_whitespace};
use oxc_syntax::line_terminator::is_line_terminator;

/// Node has 984 KB of stack, and the package gets as much in Chromium.
const BUDGET: u32 = 860_000;
const BRACKET: u32 = 1_500;
const SUBSTITUTION: u32 = 1_900;
const BLOCK: u32 = 800;
/// The body of a function or a class.
const BODY: u32 = 1_250;
/// An arrow, `**`, or a function or class as an expression.
const RIGHT_LEANING: u32 = 1_000;
/// A call of a call's result, an optional call or a tagged template.
const CHAINED_CALL: u32 = 1_900;
const PREFIX: u32 = 1_200;
/// A property access or any other call.
const LINK: u32 = 620;
/// An assignment, a label or any other colon, or a statement with a body.
const CLAUSE: u32 = 600;
const ELSE_IF: u32 = 320;
/// A binary operator, a `?`, a spread, a `return`, or a call of something in parentheses.
const OPERATOR: u32 = 250;

pub fn check(source: &str) -> Result<(), Refusal> {
    let message = "The script is nested too deeply: the limit is about 200 levels of callbacks, 500 of brackets, \
                   or 2,500 links in a chain of operators or `else if`";
    first_token_deeper_than(source, BUDGET).map_or(Ok(()), |token| Err(Refusal::limit(message, token)))
}

/// Where compiling the script may first take more than this many bytes of stack.
pub fn first_token_deeper_than(source: &str, bytes: u32) -> Option<Span> {
    let mut scanner = Scanner { rest: source, ..Scanner::default() };
    if source.starts_with("#!") {
        scanner.skip_until(is_line_terminator);
    }
    loop {
        scanner.skip_trivia();
        let start = (source.len() - scanner.rest.len()) as u32;
        scanner.token(scanner.rest.chars().next()?);
        if scanner.level.height() > bytes {
            return Some(Span { start, end: (source.len() - scanner.rest.len()) as u32 });
        }
    }
}

/// The text from its first token on.
pub fn without_leading_trivia(text: &str) -> &str {
    let mut scanner = Scanner { rest: text, ..Scanner::default() };
    scanner.skip_trivia();
    scanner.rest
}

/// The text between one pair of brackets.
#[derive(Default)]
struct Level {
    /// What the closing bracket will count as.
    closes_as: Previous,
    is_substitution: bool,
    /// The cost of the brackets themselves.
    cost: u32,
    /// What they add as a call or an index, to the operand before them too.
    link: u32,
    /// The cost of the levels around this one.
    outside: u32,
    /// The cost of the unfinished statements here, such as those of an `else if` chain.
    statements: u32,
    /// The cost of the operators in the unfinished expression.
    operators: u32,
    /// The cost of that expression's tallest operand, which later operators stack on top of.
    tallest_operand: u32,
    /// The cost of the unfinished operand, such as `a.b(c).d`.
    operand: u32,
    tallest: u32,
    /// How many `do` still wait for their `while`.
    open_loops: u32,
}

impl Level {
    fn height(&self) -> u32 {
        self.outside + self.statements + self.operators + self.tallest_operand.max(self.operand)
    }

    fn end_expression(&mut self) {
        self.tallest = self.tallest.max(self.height() - self.outside);
        (self.operators, self.tallest_operand, self.operand) = (0, 0, 0);
    }

    fn end_statement(&mut self) {
        self.end_expression();
        self.statements = 0;
    }
}

/// As much about the last token as tells a division from a regular expression, and a new statement
/// from the rest of the old one.
#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    StatementEnd,
    /// `do`, `try`, an arrow, or the head of an `if` or a loop: a brace after it opens a block.
    Head,
    /// `if`, `for`, `while` or `with`.
    HeadKeyword,
    Else,
    Operand,
    Operator,
    Dot,
}

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a str,
    level: Level,
    outer: Vec<Level>,
    previous: Previous,
    on_new_line: bool,
    /// The `link` of the brackets that the last token closed.
    closed_link: Option<u32>,
}

impl<'a> Scanner<'a> {
    fn token(&mut self, first: char) {
        let closed_link = self.closed_link.take();
        if is_word_part(first) {
            let word = self.skip_until(|next| !is_word_part(next));
            self.previous = self.word(word);
        } else {
            self.rest = &self.rest[first.len_utf8()..];
            self.previous = self.punctuation(first, closed_link);
        }
        self.on_new_line = false;
    }

    fn word(&mut self, word: &str) -> Previous {
        if self.previous == Previous::Dot {
            return Previous::Operand;
        }
        if word == "while" && self.level.open_loops > 0 && self.may_start_statement() {
            self.level.open_loops -= 1;
            return Previous::Operand;
        }
        if self.may_start_statement() && !matches!(word, "in" | "instanceof") {
            self.level.end_expression();
            if !matches!(word, "else" | "catch" | "finally") {
                self.level.statements = 0;
            }
        }
        match word {
            "if" | "for" | "while" | "with" => {
                self.level.statements += if self.previous == Previous::Else { ELSE_IF } else { CLAUSE };
                Previous::HeadKeyword
            }
            "do" => {
                self.level.statements += CLAUSE;
                self.level.open_loops += 1;
                Previous::Head
            }
            "else" => Previous::Else,
            "try" | "finally" => Previous::Head,
            "case" => {
                self.level.end_expression();
                Previous::Operator
            }
            "return" | "throw" => self.operator(OPERATOR),
            "in" | "instanceof" => self.operator(OPERATOR),
            "new" | "typeof" | "void" | "delete" | "await" | "yield" => self.operator(PREFIX),
            "function" | "class" if self.previous == Previous::Operator => {
                self.operator(RIGHT_LEANING);
                Previous::Operand
            }
            "extends" => self.operator(BRACKET),
            _ => Previous::Operand,
        }
    }

    fn punctuation(&mut self, first: char, closed_link: Option<u32>) -> Previous {
        let after_operand = self.previous == Previous::Operand;
        match first {
            '(' if self.previous == Previous::HeadKeyword => self.open(BRACKET, Previous::Head),
            '(' | '[' => {
                self.open(BRACKET, Previous::Operand);
                self.level.link = match (first, self.previous, closed_link) {
                    ('(', Previous::Dot, _) | ('(', Previous::Operand, Some(1..)) => CHAINED_CALL,
                    ('(', Previous::Operand, Some(0)) => OPERATOR,
                    (_, Previous::Operand, _) => LINK,
                    _ => 0,
                };
                Previous::Operator
            }
            '{' if self.previous == Previous::Operator => self.open(BRACKET, Previous::Operand),
            '{' => {
                self.open(if after_operand { BODY } else { BLOCK }, Previous::StatementEnd);
                Previous::StatementEnd
            }
            ')' | ']' | '}' => self.close(),
            '`' => {
                self.level.operand += if after_operand { CHAINED_CALL } else { LINK };
                self.template()
            }
            '"' | '\'' => {
                self.skip_quoted(first);
                Previous::Operand
            }
            '/' if !after_operand => {
                self.skip_quoted(first);
                Previous::Operand
            }
            ';' => {
                self.level.end_expression();
                Previous::StatementEnd
            }
            ',' => {
                self.level.end_expression();
                Previous::Operator
            }
            '.' if self.eat("..") => self.operator(OPERATOR),
            '.' => self.dot(),
            '?' if self.eat(".") => self.dot(),
            '+' | '-' if self.rest.starts_with(first) => {
                self.rest = &self.rest[1..];
                if self.may_start_statement() {
                    self.level.end_statement();
                } else if after_operand {
                    return Previous::Operand;
                }
                self.operator(PREFIX)
            }
            '=' | '!' if self.eat("==") || self.eat("=") => self.operator(OPERATOR),
            '*' if self.eat("*") => self.operator(RIGHT_LEANING),
            '&' | '|' | '?' | '<' | '>' if self.rest.starts_with(first) => {
                self.skip_until(|next| next != first);
                self.operator(OPERATOR)
            }
            '<' | '>' if self.eat("=") => self.operator(OPERATOR),
            '=' if self.eat(">") => {
                self.operator(RIGHT_LEANING);
                Previous::Head
            }
            '=' | ':' => self.operator(CLAUSE),
            '?' => self.operator(OPERATOR),
            _ => self.operator(if after_operand { OPERATOR } else { PREFIX }),
        }
    }

    fn may_start_statement(&self) -> bool {
        self.previous == Previous::StatementEnd || self.previous == Previous::Operand && self.on_new_line
    }

    fn operator(&mut self, cost: u32) -> Previous {
        self.level.operators += cost;
        self.level.tallest_operand = self.level.tallest_operand.max(std::mem::take(&mut self.level.operand));
        Previous::Operator
    }

    /// A decimal point counts as a property access would, except that it adds no level.
    fn dot(&mut self) -> Previous {
        if !self.rest.starts_with(|next: char| next.is_ascii_digit()) {
            self.level.operand += LINK;
        }
        Previous::Dot
    }

    fn open(&mut self, cost: u32, closes_as: Previous) -> Previous {
        // A bracket right after a statement starts the next one.
        if self.previous == Previous::StatementEnd && self.level.operators == 0 {
            self.level.end_statement();
        }
        let level = &self.level;
        let outside = level.outside + level.statements + level.operators + cost;
        let inner = Level { closes_as, cost, outside, ..Level::default() };
        self.outer.push(std::mem::replace(&mut self.level, inner));
        Previous::Operator
    }

    fn close(&mut self) -> Previous {
        let Some(outer) = self.outer.pop() else { return Previous::Operand };
        let mut inner = std::mem::replace(&mut self.level, outer);
        inner.end_expression();
        self.closed_link = Some(inner.link);
        self.level.operand = (self.level.operand + inner.link).max(inner.tallest + inner.cost);
        if inner.is_substitution { self.template() } else { inner.closes_as }
    }

    /// Skips a template's text, up to its end or its next substitution.
    fn template(&mut self) -> Previous {
        loop {
            self.skip_until(|next| matches!(next, '`' | '$' | '\\'));
            if self.eat("${") {
                self.open(SUBSTITUTION, Previous::Operand);
                self.level.is_substitution = true;
                return Previous::Operator;
            }
            match self.next() {
                Some('\\') => _ = self.next(),
                Some('$') => {}
                _ => return Previous::Operand,
            }
        }
    }

    /// Skips the rest of a string or a regular expression.
    fn skip_quoted(&mut self, quote: char) {
        let mut in_class = false;
        while let Some(next) = self.next() {
            match next {
                '\\' if !self.eat("\r\n") => _ = self.next(),
                '[' | ']' if quote == '/' => in_class = next == '[',
                '\n' | '\r' => return,
                _ if next == quote && !in_class => return,
                _ => {}
            }
        }
    }

    fn skip_trivia(&mut self) {
        loop {
            let space = self.skip_until(|next| !next.is_whitespace() && !is_irregular_whitespace(next));
            self.on_new_line |= space.contains(is_line_terminator);
            if self.eat("/*") {
                let (comment, rest) = self.rest.split_once("*/").unwrap_or((self.rest, ""));
                self.on_new_line |= comment.contains(is_line_terminator);
                self.rest = rest;
            } else if self.eat("//") || self.eat("<!--") || self.on_new_line && self.eat("-->") {
                self.skip_until(is_line_terminator);
            } else {
                return;
            }
        }
    }

    fn skip_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        let (skipped, rest) = self.rest.split_at(self.rest.find(stop).unwrap_or(self.rest.len()));
        self.rest = rest;
        skipped
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).inspect(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|next| self.rest = &self.rest[next.len_utf8()..])
    }
}

fn is_word_part(character: char) -> bool {
    is_identifier_part(character) || matches!(character, '#' | '\\')
}
