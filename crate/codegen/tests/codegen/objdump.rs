//! Has a disassembler that shares no code with ours read the same bytes.

use std::collections::BTreeMap;
use std::process::Command;

/// `instructions` maps the bytes of each to its text in a listing.
pub fn assert_agrees(instructions: &BTreeMap<Vec<u8>, String>) {
    let name = format!("{}.bin", std::thread::current().name().unwrap_or("code").replace(':', "_"));
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, instructions.keys().flatten().copied().collect::<Vec<u8>>()).unwrap();
    let arguments = ["-D", "-b", "binary", "-m", "i386", "-M", "intel", "--insn-width=16"];
    let Some(output) =
        Command::new("objdump").args(arguments).arg(&path).output().ok().filter(|run| run.status.success())
    else {
        eprintln!("skipped the comparison with objdump: none that reads i386 is installed");
        return;
    };
    let output = String::from_utf8(output.stdout).unwrap();
    let rows: Vec<Vec<&str>> = output.lines().map(|line| line.split('\t').collect()).collect();
    let rows: Vec<&Vec<&str>> = rows.iter().filter(|row| row.len() == 3).collect();
    assert_eq!(rows.len(), instructions.len());
    for (row, (bytes, text)) in rows.into_iter().zip(instructions) {
        assert_eq!(row[1].split_whitespace().count(), bytes.len(), "{text} against {}", row[2]);
        let (ours, theirs) = (tokens(text), tokens(row[2]));
        let agree = ours.len() == theirs.len()
            && ours[0] == theirs[0]
            && ours.iter().zip(&theirs).all(|pair| match pair {
                (Token::Name(name), Token::Number(_)) => !is_register(name),
                (our, their) => our == their,
            });
        assert!(agree, "{text} against {}", row[2]);
    }
}

#[derive(Debug, PartialEq)]
enum Token {
    Name(String),
    Number(u32),
}

fn is_register(name: &str) -> bool {
    name.starts_with("xmm") || ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"].contains(&name)
}

/// The mnemonic, registers, symbols and numbers, without what the two syntaxes spell differently.
fn tokens(text: &str) -> Vec<Token> {
    let text = text.replace("*1", "").replace("+0x0]", "]").replace('-', " -");
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter));
    let ignored = ["", "byte", "word", "dword", "qword", "xmmword", "ptr", "ds"];
    let token = |word: &str| {
        let digits = word.trim_start_matches('-');
        let number =
            digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16));
        let Ok(number) = number else { return Token::Name(word.to_owned()) };
        Token::Number(if word.starts_with('-') { number.wrapping_neg() } else { number })
    };
    let mut tokens: Vec<Token> =
        words.filter(|word| !ignored.contains(&word.to_lowercase().as_str())).map(token).collect();
    // One writes a narrow immediate as signed, and the other as unsigned.
    for (size, mask) in [(" byte ptr", 0xff), (" word ptr", 0xffff)] {
        if let Some(Token::Number(immediate)) = tokens.last_mut()
            && text.split(',').next().is_some_and(|target| target.to_lowercase().contains(size))
        {
            *immediate &= mask;
        }
    }
    // `imul eax, eax, 3` has a short spelling.
    if text.starts_with("imul") {
        tokens.dedup();
    }
    tokens
}
