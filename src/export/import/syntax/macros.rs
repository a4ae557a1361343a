//! The C preprocessor. A macro that is one whole value becomes a constant. Any other is replaced as text.

use std::collections::HashMap;

use tree_sitter::Node;

use super::{Expr, Kind, Lower, children, names_member, tree};
use crate::export::import::Language;
use crate::export::import::api::Schema;

/// Longer code is not expanded, so that macros within macros cannot grow without end.
const LONGEST_EXPANSION: usize = 4096;

/// The macros whose meaning depends on the code around them, such as `4 + 4` or `desc.sRGB = 1`.
#[derive(Default)]
pub struct Macros {
    /// With those before it expanded. None where the text is too long, or depends on an `#if`.
    bodies: HashMap<String, Option<String>>,
    /// Of the function-like ones.
    parameters: HashMap<String, Vec<String>>,
    in_order: Vec<String>,
}

impl Macros {
    fn insert(&mut self, name: &str, body: Option<String>) {
        self.bodies.insert(name.to_owned(), body);
        self.in_order.push(name.to_owned());
    }

    fn is_plain(&self, word: &str) -> bool {
        self.bodies.contains_key(word) && !self.parameters.contains_key(word)
    }

    fn expand(&self, code: &str) -> Option<String> {
        replace_words(
            code,
            |word| if self.is_plain(word) { self.bodies[word].as_deref() } else { Some(word) },
        )
    }
}

/// Runs of letters and digits, and the runs between them.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    code.as_bytes().chunk_by(move |a, b| in_word(a) == in_word(b)).flat_map(str::from_utf8)
}

fn replace_words<'a>(code: &'a str, replacement: impl Fn(&'a str) -> Option<&'a str>) -> Option<String> {
    words(code).try_fold(String::new(), |text, word| {
        Some(text + replacement(word)?).filter(|text| text.len() <= LONGEST_EXPANSION)
    })
}

impl Lower<'_> {
    pub(super) fn define(&mut self, node: Node) -> Option<Kind> {
        let (name, value) = (self.field_text(node, "name")?, node.child_by_field_name("value")?);
        let word = self.text(value).split_whitespace().next()?;
        if Schema::named(word, Language::Cpp).is_some() {
            return Some(self.alias(name, word));
        }
        // The line break ends a trailing comment.
        let body = self.macros.expand(self.text(value)).map(|body| body.replace("\\\n", " ") + "\n");
        if let Some(parameters) = node.child_by_field_name("parameters") {
            if names_member(self.text(value)) {
                let parameters = children(parameters).into_iter().map(|name| self.text(name).to_owned());
                self.macros.parameters.insert(name.to_owned(), parameters.collect());
                self.macros.insert(name, body);
            }
            return None;
        }
        let parsed = body.as_deref().and_then(|body| self.reparse(value, body));
        let is_loose = match &parsed {
            Some((_, kind)) => {
                ["binary", "conditional", "assignment", "statement"].iter().any(|word| kind.contains(word))
            }
            None => body.is_none(),
        };
        self.macros.bodies.remove(name);
        if is_loose {
            self.macros.insert(name, body);
        }
        let value = parsed.filter(|_| !names_member(self.text(value)) || !is_loose);
        Some(self.constant(node, name.to_owned(), value.map_or(self.unknown(node), |(value, _)| value)).kind)
    }

    /// `node` with macros replaced, if it has one that must be.
    pub(super) fn expanded(&mut self, node: Node) -> Option<Kind> {
        if self.macros.bodies.is_empty() {
            return None;
        }
        let code = match node.kind() {
            "binary_expression" | "unary_expression" | "cast_expression" => self.text(node),
            "expression_statement" => {
                self.text(*children(node).first().filter(|only| only.kind() == "identifier")?)
            }
            "call_expression" => return self.expanded_call(node),
            _ => return None,
        };
        words(code)
            .any(|word| self.macros.is_plain(word))
            .then(|| self.lower_text(node, self.macros.expand(code)))
    }

    fn expanded_call(&mut self, node: Node) -> Option<Kind> {
        let name = self.field_text(node, "function")?;
        let (parameters, arguments) =
            (self.macros.parameters.get(name)?, children(node.child_by_field_name("arguments")?));
        let argument = |word| match parameters.iter().position(|parameter| parameter == word) {
            Some(position) => arguments.get(position).map(|argument| self.text(*argument)),
            None => Some(word),
        };
        let code = self.macros.bodies.get(name)?.as_deref().and_then(|body| replace_words(body, argument));
        Some(self.lower_text(node, code.and_then(|code| self.macros.expand(&code))))
    }

    /// What `code` means in the place of `node`. Without it, that place is reported as unread.
    fn lower_text(&mut self, node: Node, code: Option<String>) -> Kind {
        let parsed = code.and_then(|code| self.reparse(node, &code));
        if parsed.is_none() && matches!(node.kind(), "expression_statement" | "call_expression") {
            self.unexpanded.push(self.span(node));
        }
        parsed.map_or(Kind::Other(Vec::new()), |(expr, _)| expr.kind)
    }

    /// Parses an expression or some statements that stand where `node` does, and gives the parser's kind too.
    fn reparse(&self, node: Node, code: &str) -> Option<(Expr, String)> {
        let (pinned, depth) = (Some(self.span(node)), self.depth);
        [format!("void f() {{ return {code}\n; }}"), format!("void f() {{ {{ {code}\n; }} }}")]
            .iter()
            .find_map(|source| {
                let tree = tree(source, Language::Cpp);
                let root =
                    Some(tree.root_node()).filter(|root| !root.has_error() && self.pinned.is_none())?;
                let [only] = children(root.named_child(0)?.child_by_field_name("body")?)[..] else {
                    return None;
                };
                let inner = if only.kind() == "return_statement" { *children(only).first()? } else { only };
                let expr = Lower { pinned, depth, ..Lower::new(source, Language::Cpp) }.expr(inner);
                Some((expr, inner.kind().to_owned()))
            })
    }

    /// A macro that the file does not define may come from the compiler's options, so both arms count.
    pub(super) fn preprocessor_branch(&mut self, node: Node) -> Kind {
        let (condition, defined) = (self.field(node, "condition"), self.macros.in_order.len());
        let skipped = ["condition", "name", "alternative"].map(|field| node.child_by_field_name(field));
        let body = children(node).into_iter().filter(|child| !skipped.contains(&Some(*child)));
        let body = Kind::Block { items: body.map(|child| self.expr(child)).collect(), scoped: false };
        let alternative = self.field(node, "alternative");
        for name in self.macros.in_order.split_off(defined) {
            self.macros.bodies.entry(name).and_modify(|body| *body = None);
        }
        Kind::Branch(Box::new([*condition, self.at(node, body), *alternative]))
    }
}
