//! What one source file declares and mentions.

use syn::{
    Attribute, Item, Meta, UseTree, Visibility,
    buffer::{Cursor, TokenBuffer},
    visit::{self, Visit},
};

/// The segments of a Rust path.
pub type Segments = Vec<String>;

/// A path in a `use`, in code or in a macro's tokens.
pub struct Mention {
    /// The module in which it is written.
    pub module: Segments,
    pub path: Segments,
    /// The name that a `use` gives it, which is `*` for a glob.
    pub name: Option<String>,
    pub is_reexport: bool,
}

#[derive(Default)]
pub struct File {
    /// From `src`, with forward slashes.
    pub name: String,
    pub module: Segments,
    pub mentions: Vec<Mention>,
    /// The names of the types, functions and constants that it defines.
    pub definitions: Vec<String>,
    /// Modules declared as `#[cfg(test)] mod name;`.
    pub test_modules: Vec<Segments>,
    pub has_hidden_item: bool,
    pub has_path_attribute: bool,
}

impl File {
    pub fn parse(name: &str, text: &str) -> Self {
        let mut module: Segments =
            name.trim_end_matches(".rs").split('/').map(Into::into).collect();
        module.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
        let file = Self { name: name.into(), module: module.clone(), ..Self::default() };
        let mut visitor = Visitor { file, module };
        visitor
            .visit_file(&syn::parse_file(text).unwrap_or_else(|error| panic!("{name}: {error}")));
        visitor.file
    }

    /// Empty for a file at the top of `src`.
    pub fn folder(&self) -> &str {
        self.name.split_once('/').map_or("", |(folder, _)| folder)
    }
}

struct Visitor {
    file: File,
    /// The file's module, or an inline one within it.
    module: Segments,
}

impl Visitor {
    fn mention(&mut self, path: Segments, name: Option<String>, is_reexport: bool) {
        self.file.mentions.push(Mention { module: self.module.clone(), path, name, is_reexport });
    }

    fn use_tree(&mut self, mut path: Segments, tree: &UseTree, is_reexport: bool) {
        let (last, rename) = match tree {
            UseTree::Path(branch) => {
                path.push(branch.ident.to_string());
                return self.use_tree(path, &branch.tree, is_reexport);
            }
            UseTree::Group(group) => {
                let items = group.items.iter();
                return items.for_each(|item| self.use_tree(path.clone(), item, is_reexport));
            }
            UseTree::Glob(_) => return self.mention(path, Some("*".into()), is_reexport),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        let name = rename.or_else(|| path.last().cloned());
        self.mention(path, name, is_reexport);
    }

    /// Finds each `a::b` in the tokens of a macro or an attribute, which syn leaves unparsed.
    fn tokens(&mut self, mut cursor: Cursor<'_>) {
        while let Some((_, next)) = cursor.token_tree() {
            if let Some((inside, ..)) = cursor.any_group() {
                self.tokens(inside);
            }
            let mut path = Vec::new();
            let mut segment = cursor.ident();
            cursor = next;
            while let Some((ident, rest)) = segment {
                path.push(ident.to_string());
                cursor = rest;
                segment = colon(rest).and_then(colon).and_then(Cursor::ident);
            }
            if path.len() > 1 {
                self.mention(path, None, false);
            }
        }
    }
}

fn colon(cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    cursor.punct().filter(|(punct, _)| punct.as_char() == ':').map(|(_, rest)| rest)
}

fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok()).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        list.path.is_ident("cfg")
            && (["test", "doctest"].contains(&&*condition) || condition.starts_with("all(test,"))
    })
}

impl<'ast> Visit<'ast> for Visitor {
    fn visit_item(&mut self, item: &'ast Item) {
        let (attributes, name) = match item {
            Item::Const(it) => (&it.attrs, Some(&it.ident)),
            Item::Enum(it) => (&it.attrs, Some(&it.ident)),
            Item::Fn(it) => (&it.attrs, Some(&it.sig.ident)),
            Item::Static(it) => (&it.attrs, Some(&it.ident)),
            Item::Struct(it) => (&it.attrs, Some(&it.ident)),
            Item::Trait(it) => (&it.attrs, Some(&it.ident)),
            Item::Type(it) => (&it.attrs, Some(&it.ident)),
            Item::Impl(it) => (&it.attrs, None),
            Item::Use(it) => (&it.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if !is_test_only(attributes) {
            self.file.definitions.extend(name.map(ToString::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &'ast syn::ItemMod) {
        self.module.push(item.ident.to_string());
        if is_test_only(&item.attrs) {
            self.file.test_modules.push(self.module.clone());
        } else {
            visit::visit_item_mod(self, item);
        }
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        item.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        self.use_tree(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        if path.segments.len() > 1 {
            self.mention(
                path.segments.iter().map(|it| it.ident.to_string()).collect(),
                None,
                false,
            );
        }
        visit::visit_path(self, path);
    }

    /// `pub(in crate::scene)` imports nothing.
    fn visit_visibility(&mut self, _: &'ast Visibility) {}

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.tokens(TokenBuffer::new2(call.tokens.clone()).begin());
        visit::visit_macro(self, call);
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        self.file.has_path_attribute |= attribute.path().is_ident("path");
        if let Meta::List(list) = &attribute.meta {
            let arguments = list.tokens.to_string().replace(' ', "");
            self.file.has_hidden_item |= list.path.is_ident("doc") && arguments.contains("hidden")
                || list.path.is_ident("cfg_attr") && arguments.contains("doc(hidden");
            self.tokens(TokenBuffer::new2(list.tokens.clone()).begin());
        }
    }
}
