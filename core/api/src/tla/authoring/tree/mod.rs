//! A syntax tree as JSON, in the form that `docs/authoring.md` describes. There is no recursion, so any depth is safe.

mod expressions;
mod units;

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{FileId, Sources, Span};
use ravel_tla_syntax::ast::{Config, File};
use ravel_tla_syntax::whole_file;

/// A piece of syntax that has a node.
trait Syntax {
    /// Its children are left for later.
    fn node(&self) -> Node<'_>;
}

struct Node<'a> {
    kind: &'static str,
    span: Span,
    fields: Vec<(&'static str, Field<'a>)>,
}

enum Field<'a> {
    Json(String),
    Child(&'a dyn Syntax),
    Inline(Node<'a>),
    List(Vec<Field<'a>>),
    /// The text at a span, as a string.
    Source(Span),
}

impl<'a> Node<'a> {
    fn new(kind: &'static str, span: Span) -> Self {
        Self { kind, span, fields: Vec::new() }
    }

    fn field(mut self, name: &'static str, field: Field<'a>) -> Self {
        self.fields.push((name, field));
        self
    }

    fn plain(self, name: &'static str, value: impl Into<serde_json::Value>) -> Self {
        self.field(name, Field::Json(format!("{}", value.into())))
    }

    fn child(self, name: &'static str, child: &'a impl Syntax) -> Self {
        self.field(name, Field::Child(child))
    }

    fn maybe(self, name: &'static str, child: Option<&'a impl Syntax>) -> Self {
        self.field(name, child.map_or(Field::Json("null".into()), |child| Field::Child(child)))
    }

    fn list(self, name: &'static str, children: &'a [impl Syntax]) -> Self {
        self.field(name, Field::List(children.iter().map(|child| Field::Child(child)).collect()))
    }

    fn nodes(self, name: &'static str, nodes: impl Iterator<Item = Node<'a>>) -> Self {
        self.field(name, Field::List(nodes.map(Field::Inline).collect()))
    }
}

/// `blocks` has the configuration in each of the file's CONFIG blocks.
pub fn of_file(sources: &Sources, file: FileId, syntax: &File, blocks: &[Config]) -> String {
    let configs = syntax.configs.iter().zip(blocks);
    let configs = configs.map(|(block, config)| units::config(config, Some(&block.name), block.body));
    write(
        sources,
        Node::new("file", whole_file(sources, file)).list("modules", &syntax.modules).nodes("configs", configs),
    )
}

pub fn of_config(sources: &Sources, file: FileId, syntax: &Config) -> String {
    write(sources, units::config(syntax, None, whole_file(sources, file)))
}

fn write(sources: &Sources, root: Node) -> String {
    let lines = Lines::new(&sources[root.span.file].text);
    let (mut json, mut waiting) = (String::new(), vec![Field::Inline(root)]);
    while let Some(field) = waiting.pop() {
        match field {
            Field::Json(text) => json += &text,
            Field::Source(span) => json += &format!("{}", serde_json::Value::from(sources.text(span))),
            Field::Child(child) => waiting.push(Field::Inline(child.node())),
            Field::Inline(Node { kind, span, fields }) => {
                let ((line, column), (end_line, end_column)) = (lines.position(span.start), lines.position(span.end));
                json += &format!(r#"{{"kind":"{kind}","span":[{line},{column},{end_line},{end_column}]"#);
                waiting.push(Field::Json("}".into()));
                for (name, field) in fields.into_iter().rev() {
                    waiting.extend([field, Field::Json(format!(r#","{name}":"#))]);
                }
            }
            Field::List(items) => {
                json.push('[');
                waiting.push(Field::Json("]".into()));
                for (at, item) in items.into_iter().enumerate().rev() {
                    waiting.push(item);
                    waiting.extend((at > 0).then(|| Field::Json(",".into())));
                }
            }
        }
    }
    json
}

/// Finds a column without reading its line, which may be the whole file.
struct Lines {
    starts: Vec<usize>,
    /// The offsets of the bytes that start no character.
    inner: Vec<usize>,
}

impl Lines {
    fn new(text: &str) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { starts, inner: (0..text.len()).filter(|&at| !text.is_char_boundary(at)).collect() }
    }

    fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset as usize);
        let characters = |offset: usize| offset - self.inner.partition_point(|&at| at < offset);
        (line, characters(offset as usize) - characters(self.starts[line - 1]) + 1)
    }
}
