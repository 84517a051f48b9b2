//! Gathers what a program imports, so that it runs from a permalink as it does from the disk.

use std::rc::Rc;

use bailout_runtime::{Content, Files, is_node_module};
use indexmap::IndexMap;

use super::bundle::{Bundle, REDIRECTS_FILE, Redirects, redirect_key};
use super::library::{Library, Question, by_extension};
use super::manifest::Manifest;
use super::paths::{extension, folders_around};
use super::tree::FileTree;
use crate::options::Options;
use crate::source::Source;

/// Some packages list thousands of exports. Redirects take the place of so long a list.
const MAX_EXPORTS_BYTES: usize = 2_000;

pub struct Packed {
    /// The name of the main file, unless a script without one runs the same.
    pub main: Option<String>,
    pub files: IndexMap<String, String>,
}

/// Follows every import that is written as a string. If some are computed, `rehearse` runs the program to find those.
pub(crate) fn gather(
    main: &Source,
    options: &Options,
    tree: Box<dyn FileTree>,
    rehearse: impl FnOnce(&Rc<Library>),
) -> Result<Packed, String> {
    let library = Rc::new(Library::new(std::slice::from_ref(main), options, Some(tree))?);
    if follow_requests(&library)? {
        rehearse(&library);
        follow_requests(&library)?;
    }
    let opened = library.opened.borrow();
    let main_path = &library.entries[0].path;
    let is_shared = |folder: &&str| opened.keys().all(|path| path.starts_with(&format!("{folder}/")));
    let root = folders_around(main_path).find(is_shared).unwrap_or_default();
    let inside = |path: &str| path[root.len() + 1..].to_owned();

    let mut files: IndexMap<_, _> =
        opened.iter().skip(1).map(|(path, file)| (inside(path), file.source.text.clone())).collect();
    if files.is_empty() {
        let has_telling_name = by_extension(main_path).0.is_some() || extension(main_path) == "ts";
        return Ok(Packed { main: has_telling_name.then(|| inside(main_path)), files });
    }
    add_manifests(&library, root, &mut files);

    let bundle = Bundle::new(&files, &[Source::new(&inside(main_path), "")]);
    let mut redirects = Redirects::new();
    for (Question { specifier, from, loader }, path) in library.answers.borrow().iter() {
        let (Some(from), Some(path)) = (from.strip_prefix(root), path.strip_prefix(root)) else { continue };
        if bundle.find(specifier, from, *loader).as_deref() != Ok(path) {
            redirects.insert(redirect_key(specifier, from, *loader), path.to_owned());
        }
    }
    if !redirects.is_empty() {
        files.insert(REDIRECTS_FILE.to_owned(), to_json(&redirects));
    }
    Ok(Packed { main: Some(inside(main_path)), files })
}

/// Opens all that the opened files ask for. Gives whether any of them computes a specifier.
fn follow_requests(library: &Library) -> Result<bool, String> {
    let mut is_computed = false;
    for index in 0.. {
        let Some(file) = library.opened.borrow().get_index(index).map(|(_, file)| file.clone()) else {
            break;
        };
        let Content::Code(script) = &file.content else { continue };
        is_computed |= script.computes_requests;
        for request in script.requests.iter().filter(|request| !is_node_module(&request.specifier)) {
            match library.find(&request.specifier, &file.path, request.kind) {
                Ok(path) if matches!(extension(&path), "node" | "wasm") => {}
                Ok(path) => _ = library.open(&path)?,
                Err(_) if request.kind == bailout_bytecode::RequestKind::Declaration => {
                    return Err(format!(
                        "Cannot find module '{}' imported from {}",
                        request.specifier, file.source.name
                    ));
                }
                // The call may never be reached, or stand in a `try`.
                Err(_) => {}
            }
        }
    }
    Ok(is_computed)
}

/// Each `package.json` around the files, without what has no bearing on a run.
fn add_manifests(library: &Library, root: &str, files: &mut IndexMap<String, String>) {
    let read =
        |folder: &str| Manifest::parse(&library.tree.read(&format!("{folder}/package.json")).ok()?).ok();
    let opened = library.opened.borrow();
    let inner =
        opened.keys().flat_map(|path| folders_around(path).take_while(|folder| folder.len() >= root.len()));
    for folder in inner.collect::<indexmap::IndexSet<_>>() {
        // The root takes over the `type` of a package around it.
        let outer_type =
            || folders_around(root).find_map(read).map(|outer| outer.r#type).filter(|kind| kind == "module");
        let inherited = || {
            outer_type().filter(|_| folder == root).map(|r#type| Manifest { r#type, ..Manifest::default() })
        };
        let Some(mut manifest) = read(folder).or_else(inherited) else { continue };
        if manifest.exports.to_string().len() > MAX_EXPORTS_BYTES {
            manifest.exports.take();
        }
        let name = format!("{folder}/package.json")[root.len() + 1..].to_owned();
        files.entry(name).or_insert_with(|| to_json(&manifest));
    }
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}
