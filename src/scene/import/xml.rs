//! XML within bounds, with names in any letter case and places for messages.

use std::{ops::Range, path::Path};

use roxmltree::{Document, Node, ParsingOptions};

use crate::base::error::{Diagnostic, Result};

const MAX_DEPTH: usize = 64;
/// The parser compares each attribute of an element with every other.
const MAX_ATTRIBUTES: usize = 1000;
/// Elements and the runs of text between them.
const MAX_NODES: u32 = 4_000_000;

/// A parsed XML file.
pub(super) struct Xml<'a> {
    path: &'a Path,
    text: &'a str,
    /// The white space before the declaration, which XML forbids and editors leave.
    skipped: usize,
    document: Document<'a>,
}

impl<'a> Xml<'a> {
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        let fault = |message: String| Diagnostic::new(message).in_file(path);
        if let Some(start) = text.find("<!ENTITY") {
            let fault = fault("XML entity definitions are not accepted".into());
            return Err(fault.at(text, start..start + "<!ENTITY".len()).into());
        }
        let too_many = || fault(format!("it has more than the limit of {MAX_NODES} XML nodes"));
        // Counting tags is many times quicker than building that many nodes.
        let opens = |(first, next): &(u8, u8)| (*first == b'<') & (*next != b'/');
        if text.bytes().zip(text.bytes().skip(1)).filter(opens).count() > MAX_NODES as usize {
            return Err(too_many().into());
        }
        if text.split('<').any(|tag| tag.matches('=').count() > MAX_ATTRIBUTES) {
            let message = format!("an element has over the limit of {MAX_ATTRIBUTES} attributes");
            return Err(fault(message).into());
        }
        let body = text.trim_start();
        let skipped = text.len() - body.len();
        let options =
            ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
        let document = Document::parse_with_options(body, options).map_err(|error| {
            if matches!(error, roxmltree::Error::NodesLimitReached) {
                return too_many();
            }
            let at = error.pos();
            let line = at.row as usize + text[..skipped].matches('\n').count();
            let cause = error.to_string().replace(&format!(" at {at}"), "");
            fault(format!("invalid XML: {cause}")).at_line(text, line, at.col as usize)
        })?;
        let xml = Self { path, text, skipped, document };
        let too_deep = xml.root().descendants().find(|node| node.ancestors().count() > MAX_DEPTH);
        if let Some(node) = too_deep {
            let message = format!("XML is nested deeper than the limit of {MAX_DEPTH}");
            return Err(xml.fault(node, message).into());
        }
        Ok(xml)
    }

    pub fn path(&self) -> &'a Path {
        self.path
    }

    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    /// The bytes of the file that `node` takes.
    pub fn span(&self, node: Node) -> Range<usize> {
        node.range().start + self.skipped..node.range().end + self.skipped
    }

    /// A message that points at `node`.
    pub fn fault(&self, node: Node, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).in_file(self.path).at(self.text, self.span(node))
    }
}

/// Whether `node` is an element called `name`.
pub(super) fn is(node: Node, name: &str) -> bool {
    node.is_element() && node.tag_name().name().eq_ignore_ascii_case(name)
}

/// The attribute called `name`, without white space round it.
pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    found.map(|attribute| attribute.value().trim())
}

/// The text directly inside `node`, which comments may have split.
pub(super) fn content(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|text| text.text()).collect()
}
