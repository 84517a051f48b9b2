//! Makes a failing program smaller for as long as it keeps failing.

use anyhow::Result;

pub fn shrink(program: &str, mut fails: impl FnMut(&str) -> Result<bool>) -> Result<String> {
    let mut lines: Vec<&str> = program.lines().filter(|line| !line.is_empty()).collect();
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        for start in (0..lines.len()).rev() {
            let Some(end) = end_of_statement(&lines, start) else { continue };
            // The whole statement goes, or else only the lines around its body.
            let body = lines.get(start + 1..end).filter(|body| !body.is_empty()).map(<[_]>::to_vec);
            for replacement in [Some(Vec::new()), body].into_iter().flatten() {
                let candidate = [&lines[..start], &replacement[..], &lines[end + 1..]].concat();
                if fails(&candidate.join("\n"))? {
                    (lines, has_shrunk) = (candidate, true);
                    break;
                }
            }
        }
    }
    Ok(lines.join("\n") + "\n")
}

/// The last line of the statement that starts at a line, if one does.
fn end_of_statement(lines: &[&str], start: usize) -> Option<usize> {
    if lines.get(start)?.starts_with('}') {
        return None;
    }
    let mut depth = 0;
    (start..lines.len()).find(|&index| {
        depth += i32::from(lines[index].ends_with('{')) - i32::from(lines[index].starts_with('}'));
        depth == 0
    })
}
