//! The `files` option as a tree, in which imports are found as Node finds them on a disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bailout_runtime::Unresolved;
use rustc_hash::FxHashMap;

use super::manifest::Manifest;
use super::paths::{folder_of, folders_around, join};
use super::tree::{EXTENSIONS, FileTree, Loader, TYPESCRIPT_EXTENSIONS};
use crate::source::Source;

/// A file that `bailout link` adds for what cannot be found again by name, such as a symbolic link.
pub const REDIRECTS_FILE: &str = ".redirects.json";

/// Paths by [`redirect_key`].
pub type Redirects = BTreeMap<String, String>;

type Found = Result<String, Unresolved>;

pub struct Bundle {
    files: FxHashMap<String, Source>,
    redirects: Redirects,
    /// By folder.
    manifests: RefCell<FxHashMap<String, Rc<Manifest>>>,
}

pub fn redirect_key(specifier: &str, from: &str, loader: Loader) -> String {
    format!("{} {specifier} in {}/", loader.conditions()[0], folder_of(from))
}

impl Bundle {
    /// Of two files with the same path, the later counts.
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a String, &'a String)>, entries: &[Source]) -> Bundle {
        let named = files.into_iter().map(|(name, text)| Source::new(&join("", name)[1..], text));
        let files: FxHashMap<_, _> =
            named.chain(entries.iter().cloned()).map(|source| (join("", source.name()), source)).collect();
        let redirects =
            files.get(&join("", REDIRECTS_FILE)).and_then(|file| serde_json::from_str(file.text()).ok());
        Bundle { files, redirects: redirects.unwrap_or_default(), manifests: RefCell::default() }
    }

    fn file(&self, path: &str) -> Option<String> {
        let extended = EXTENSIONS.iter().map(|extension| format!("{path}{extension}"));
        let typed = TYPESCRIPT_EXTENSIONS
            .iter()
            .filter_map(|(js, ts)| Some(format!("{}{ts}", path.strip_suffix(js)?)));
        std::iter::once(path.to_owned())
            .chain(typed)
            .chain(extended)
            .find(|path| self.files.contains_key(path))
    }

    fn file_or_folder(&self, path: &str, is_folder: bool) -> Found {
        if let Some(file) = self.file(path).filter(|_| !is_folder) {
            return Ok(file);
        }
        let main = self.manifest(path)?.and_then(|manifest| Some(join(path, manifest.main.as_str()?)));
        let index_of = |folder: &str| self.file(&join(folder, "index"));
        let main = main.and_then(|main| self.file(&main).or_else(|| index_of(&main)));
        main.or_else(|| index_of(path)).ok_or(Unresolved::NotFound)
    }

    fn package(&self, specifier: &str, from: &str, loader: Loader) -> Found {
        let name_end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
        let (name, rest) = specifier.split_at(name_end.map_or(specifier.len(), |(end, _)| end));
        let exported = |folder: &str, manifest: &Manifest| {
            let target = manifest.export(&format!(".{rest}"), loader).ok_or(Unresolved::NotExported)?;
            self.file(&join(folder, &target)).ok_or(Unresolved::NotFound)
        };
        if let Some((folder, own)) = self.nearest_manifest(from)?
            && own.name == name
            && !own.exports.is_null()
        {
            return exported(folder, &own);
        }
        for folder in folders_around(from) {
            let folder = format!("{folder}/node_modules/{name}");
            match self.manifest(&folder)? {
                Some(manifest) if !manifest.exports.is_null() => return exported(&folder, &manifest),
                _ => match self.file_or_folder(&join(&folder, &format!(".{rest}")), rest.ends_with('/')) {
                    Err(Unresolved::NotFound) => {}
                    found => return found,
                },
            }
        }
        // A file that is simply called like the package.
        Some(join("", specifier)).filter(|path| self.files.contains_key(path)).ok_or(Unresolved::NotFound)
    }

    fn private_import(&self, name: &str, from: &str, loader: Loader) -> Found {
        let (folder, manifest) = self.nearest_manifest(from)?.ok_or(Unresolved::NotFound)?;
        match manifest.import(name, loader).ok_or(Unresolved::NotFound)? {
            target if target.starts_with('.') => {
                self.file(&join(folder, &target)).ok_or(Unresolved::NotFound)
            }
            target => self.package(&target, &join(folder, "package.json"), loader),
        }
    }

    fn nearest_manifest<'p>(&self, path: &'p str) -> Result<Option<(&'p str, Rc<Manifest>)>, Unresolved> {
        let mut found =
            folders_around(path).map(|folder| Ok(self.manifest(folder)?.map(|found| (folder, found))));
        found.find_map(Result::transpose).transpose()
    }

    fn manifest(&self, folder: &str) -> Result<Option<Rc<Manifest>>, Unresolved> {
        let Some(source) = self.files.get(&join(folder, "package.json")) else { return Ok(None) };
        let mut manifests = self.manifests.borrow_mut();
        if !manifests.contains_key(folder) {
            manifests.insert(folder.to_owned(), Rc::new(Manifest::parse(source)?));
        }
        Ok(manifests.get(folder).cloned())
    }
}

impl FileTree for Bundle {
    fn path_of(&self, name: &str) -> String {
        join("", name)
    }

    fn find(&self, specifier: &str, from: &str, loader: Loader) -> Found {
        let redirected = self.redirects.get(&redirect_key(specifier, from, loader));
        if let Some(path) = redirected.filter(|&path| self.files.contains_key(path)) {
            return Ok(path.clone());
        }
        let (first, last) = (specifier.split('/').next(), specifier.rsplit('/').next());
        match first.unwrap_or_default() {
            _ if specifier.is_empty() => Err(Unresolved::NotFound),
            "" | "." | ".." => {
                self.file_or_folder(&join(folder_of(from), specifier), matches!(last, Some("" | "." | "..")))
            }
            name if name.starts_with('#') => self.private_import(specifier, from, loader),
            _ => self.package(specifier, from, loader),
        }
    }

    fn read(&self, path: &str) -> Result<Source, String> {
        self.files.get(path).cloned().ok_or_else(|| format!("There is no file {path}"))
    }
}
