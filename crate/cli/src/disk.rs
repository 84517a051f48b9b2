//! Finds and reads the files that a program imports, as Node does.

use std::fs::File;
use std::path::{Path, PathBuf};

use bailout_engine::Source;
use bailout_engine::files::{EXTENSIONS, FileTree, Loader, TYPESCRIPT_EXTENSIONS, Unresolved};
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};

use crate::input::read_text;

pub struct Disk {
    current_folder: PathBuf,
    for_import: Resolver,
    for_require: Resolver,
}

impl Disk {
    pub fn new() -> Self {
        let options = |loader: Loader| ResolveOptions {
            condition_names: loader.conditions().map(str::to_owned).into(),
            extensions: EXTENSIONS.map(str::to_owned).into(),
            ..ResolveOptions::default()
        };
        let for_import = Resolver::new(options(Loader::Import));
        let for_require = for_import.clone_with_options(options(Loader::Require));
        Self { current_folder: Path::new(".").canonicalize().unwrap_or_default(), for_import, for_require }
    }

    /// As short as a user would write it.
    fn name_of<'p>(&self, path: &'p Path) -> std::path::Display<'p> {
        path.strip_prefix(&self.current_folder).unwrap_or(path).display()
    }
}

impl FileTree for Disk {
    fn path_of(&self, name: &str) -> String {
        // Standard input is no file, and counts as one in the current folder.
        with_slashes(&Path::new(name).canonicalize().unwrap_or_else(|_| self.current_folder.join(name)))
    }

    fn find(&self, specifier: &str, from: &str, loader: Loader) -> Result<String, Unresolved> {
        let resolver = if loader == Loader::Import { &self.for_import } else { &self.for_require };
        let folder = Path::new(from).parent().unwrap_or(&self.current_folder);
        let typed = TYPESCRIPT_EXTENSIONS
            .iter()
            .find_map(|(js, ts)| Some(format!("{}{ts}", specifier.strip_suffix(js)?)));
        let found = resolver.resolve(folder, specifier);
        match found
            .or_else(|error| typed.and_then(|typed| resolver.resolve(folder, &typed).ok()).ok_or(error))
        {
            Ok(resolution) => Ok(with_slashes(resolution.path())),
            Err(ResolveError::PackagePathNotExported { .. }) => Err(Unresolved::NotExported),
            Err(ResolveError::Json(error)) => {
                Err(Unresolved::BadPackage(format!("{} is no valid JSON", self.name_of(&error.path))))
            }
            Err(error @ (ResolveError::InvalidPackageTarget(..) | ResolveError::InvalidPackageConfig(_))) => {
                Err(Unresolved::BadPackage(error.to_string()))
            }
            Err(_) => Err(Unresolved::NotFound),
        }
    }

    fn read(&self, path: &str) -> Result<Source, String> {
        let name = self.name_of(Path::new(path)).to_string();
        Ok(Source::new(&name, &read_text(&name, File::open(path))?))
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/")
}
