//! All the files of `src`, and which of them a path leads to.
//!
//! `app` is a crate of its own. Here its paths start with `app`, as if it were a module.

use std::{fs, path::Path};

use crate::parse::{File, Mention, Segments};

/// No real chain of re-exports is longer. It ends a search among globs that import one another.
const MAX_REEXPORTS: u32 = 8;

pub struct Tree {
    pub files: Vec<File>,
}

impl Tree {
    /// Takes each file's name and text, and leaves out the files of test modules.
    pub fn new(sources: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let parsed = sources.iter().map(|(name, text)| File::parse(name.as_ref(), text.as_ref()));
        let mut files: Vec<_> = parsed.collect();
        let tests: Vec<_> = files.iter().flat_map(|file| file.test_modules.clone()).collect();
        files.retain(|file| !tests.iter().any(|test| file.module.starts_with(test)));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Self { files }
    }

    pub fn read(src: &Path) -> Self {
        let (mut sources, mut folders) = (Vec::new(), vec![src.to_owned()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    folders.push(path);
                } else if path.extension().is_some_and(|extension| extension == "rs") {
                    let name = path.strip_prefix(src).unwrap().to_str().unwrap().replace('\\', "/");
                    sources.push((name, fs::read_to_string(&path).unwrap()));
                }
            }
        }
        Self::new(&sources)
    }

    /// The file's mentions of our own code, each with its path from the crate root.
    pub fn imports<'a>(&'a self, file: &'a File) -> impl Iterator<Item = (&'a Mention, Segments)> {
        file.mentions.iter().filter_map(|mention| Some((mention, self.absolute(file, mention)?)))
    }

    /// The file that defines what `path` names, whatever re-exports lie between.
    pub fn defining_file(&self, path: &[String]) -> Option<&File> {
        self.follow(path, MAX_REEXPORTS)
    }

    fn follow(&self, path: &[String], steps: u32) -> Option<&File> {
        let file = (0..=path.len()).rev().find_map(|length| self.file_of(&path[..length]))?;
        let rest = &path[file.module.len()..];
        let Some(name) = rest.first().filter(|name| steps > 0 && !file.definitions.contains(name))
        else {
            return Some(file);
        };
        let uses = |name: &str| {
            let named = file.mentions.iter().filter(|it| it.name.as_deref() == Some(name));
            named.filter_map(|it| self.absolute(file, it)).collect::<Vec<_>>()
        };
        if let Some(target) = uses(name).pop() {
            return self.follow(&[&target, &rest[1..]].concat(), steps - 1);
        }
        let globs = uses("*").into_iter();
        let mut found = globs.filter_map(|glob| self.follow(&[&glob, rest].concat(), steps - 1));
        found.find(|file| file.definitions.contains(name)).or(Some(file))
    }

    /// `None` for another crate's path, or one that starts at a local name.
    fn absolute(&self, file: &File, mention: &Mention) -> Option<Segments> {
        self.anchored(mention).or_else(|| {
            // The first segment may be a module that the file has imported.
            let (first, rest) = mention.path.split_first()?;
            let mut imports = file.mentions.iter().filter(|it| it.name.as_ref() == Some(first));
            let target = imports.find_map(|import| self.anchored(import))?;
            self.file_of(&target).map(|_| [&target, rest].concat())
        })
    }

    /// Resolves a path that starts with `crate`, `self`, `super` or a child module.
    fn anchored(&self, Mention { module, path, .. }: &Mention) -> Option<Segments> {
        let is_in_app = module.first().is_some_and(|folder| folder == "app");
        let ups = path.iter().take_while(|segment| *segment == "super").count();
        let (start, rest) = match path.first()?.as_str() {
            "crate" => (&module[..usize::from(is_in_app)], &path[1..]),
            "self" => (&module[..], &path[1..]),
            "super" => (&module[..module.len().checked_sub(ups)?], &path[ups..]),
            _ => self.file_of(&[module, &path[..1]].concat()).map(|_| (&module[..], &path[..]))?,
        };
        Some([start, rest].concat())
    }

    fn file_of(&self, module: &[String]) -> Option<&File> {
        self.files.iter().find(|file| file.module == module)
    }
}
