//! No file of the engine depends on itself, however far round. A parent module and its children count
//! like any other files, and so does a call of a method that a neighbouring file adds to `self`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each file's text, by its module's path, such as `["jit", "policy"]`.
type Modules = BTreeMap<Vec<String>, String>;
type Graph<'a> = BTreeMap<&'a [String], BTreeSet<&'a [String]>>;

#[test]
fn the_engine_has_no_import_circle() {
    let modules = engine();
    assert!(graph(&modules).values().map(BTreeSet::len).sum::<usize>() > modules.len());
    if let Some(circle) = circle(&modules) {
        panic!("{circle}: import from the file that defines a name, and never from a parent module");
    }
}

#[test]
fn the_jit_knows_none_of_its_listeners() {
    let modules = engine();
    for (module, imports) in graph(&modules).iter().filter(|(module, _)| module.starts_with(&["jit".into()]))
    {
        for import in imports {
            assert!(
                !["journal", "profile", "findings", "checker", "tracer", "wording"].contains(&&*import[0]),
                "{module:?} uses {import:?}"
            );
        }
    }
}

#[test]
fn each_kind_of_circle_is_found() {
    let circle_in = |files: &[(&str, &str)]| {
        let path = |name: &str| name.split_terminator('/').map(str::to_owned).collect();
        circle(&files.iter().map(|&(name, text)| (path(name), text.to_owned())).collect())
    };
    let (a, b) = (("a", "use crate::{b::{self, B}, c};"), ("b", "fn f() { crate::a::g() }"));
    assert_eq!(circle_in(&[a, b]).unwrap(), "crate::a → crate::b → crate::a");
    assert_eq!(circle_in(&[a, ("b", "// use crate::a;\n#[cfg(test)] use crate::a;")]), None);

    let parent = ("a", "mod b; pub use b::B;");
    assert_eq!(circle_in(&[parent, ("a/b", "use super::A;")]).unwrap(), "crate::a → crate::a::b → crate::a");
    assert_eq!(circle_in(&[parent, ("a/b", "use super::c::C;"), ("a/c", "")]), None);
    assert!(circle_in(&[("", "mod a; pub use a::A;"), ("a", "use crate::B;")]).is_some());
    assert!(
        circle_in(&[("a/b", "impl A { fn f() { self.g() } }"), ("a/c", "impl A { fn g() { self.f() } }")])
            .is_some()
    );
}

fn engine() -> Modules {
    let mut modules = Modules::new();
    let mut folders = vec![(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new())];
    while let Some((folder, parent)) = folders.pop() {
        for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = file.file_stem().unwrap().to_string_lossy().into_owned();
            let module =
                parent.iter().cloned().chain((name != "mod" && name != "lib").then_some(name)).collect();
            if file.is_dir() {
                folders.push((file, module));
            } else if file.extension().is_some_and(|extension| extension == "rs") {
                modules.insert(module, std::fs::read_to_string(file).unwrap());
            }
        }
    }
    modules
}

fn circle(modules: &Modules) -> Option<String> {
    // Whatever is left once all files that rest only on removed ones are removed leads into a circle.
    let mut graph = graph(modules);
    while let Some((&leaf, _)) =
        graph.iter().find(|(_, imports)| !imports.iter().any(|to| graph.contains_key(to)))
    {
        graph.remove(leaf);
    }
    let mut trail = vec![*graph.keys().next()?];
    loop {
        let next = *graph[trail.last()?].iter().find(|&to| graph.contains_key(to))?;
        let start = trail.iter().position(|&module| module == next);
        trail.push(next);
        if let Some(start) = start {
            let name =
                |module: &&[String]| module.iter().fold("crate".to_owned(), |path, part| path + "::" + part);
            return Some(trail[start..].iter().map(name).collect::<Vec<_>>().join(" → "));
        }
    }
}

fn graph(modules: &Modules) -> Graph<'_> {
    let tokens: BTreeMap<&[String], Vec<&str>> =
        modules.iter().map(|(module, text)| (&module[..], tokens(text))).collect();
    let has = |module: &[String], pair: [&str; 2]| tokens[module].windows(2).any(|found| found == pair);
    let mut graph = Graph::new();
    for (&module, words) in &tokens {
        let imports = graph.entry(module).or_default();
        for path in paths(words, module) {
            let file = (0..=path.len()).rev().find_map(|length| tokens.get_key_value(&path[..length]));
            imports.extend(file.map(|(&file, _)| file));
        }
        let extended: Vec<&str> =
            words.windows(2).filter(|pair| pair[0] == "impl").map(|pair| pair[1]).collect();
        for call in words.windows(4) {
            if let ["self", ".", method, "("] = *call
                && !has(module, ["fn", method])
            {
                let shares_a_type = |other: &[String]| extended.iter().any(|name| has(other, ["impl", name]));
                imports
                    .extend(tokens.keys().filter(|other| shares_a_type(other) && has(other, ["fn", method])));
            }
        }
        imports.remove(module);
    }
    graph
}

/// Words, `::` and single signs, without comments and unit tests.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for line in text.split("#[cfg(test)]").next().unwrap().lines() {
        let mut rest = line.split("//").next().unwrap().trim_start();
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(rest.len());
            let (token, after) =
                rest.split_at(if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) });
            tokens.push(token);
            rest = after.trim_start();
        }
    }
    tokens
}

/// Every path into the crate that the module spells out, from the crate's root, with braces multiplied out.
fn paths(tokens: &[&str], module: &[String]) -> Vec<Vec<String>> {
    let children: Vec<&str> = tokens.windows(2).filter(|pair| pair[0] == "mod").map(|pair| pair[1]).collect();
    let (mut paths, mut position) = (Vec::new(), 0);
    while let [first, second, ..] = tokens[position..] {
        let is_inside = ["crate", "super", "self"].contains(&first) || children.contains(&first);
        let is_start = position == 0 || tokens[position - 1] != "::";
        position += 1;
        if is_inside && is_start && second == "::" {
            position -= 1;
            read_tree(tokens, &mut position, module.to_vec(), &mut paths);
        }
    }
    paths
}

fn read_tree(tokens: &[&str], position: &mut usize, mut path: Vec<String>, paths: &mut Vec<Vec<String>>) {
    loop {
        *position += 1;
        match tokens[*position - 1] {
            "{" => break,
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            name => path.push(name.to_owned()),
        }
        if tokens.get(*position) != Some(&"::") {
            return paths.push(path);
        }
        *position += 1;
    }
    while tokens[*position] != "}" {
        match tokens[*position] {
            "," => *position += 1,
            "as" => *position += 2,
            _ => read_tree(tokens, position, path.clone(), paths),
        }
    }
    *position += 1;
}
