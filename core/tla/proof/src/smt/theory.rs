//! Picks the declarations and axioms that a query needs. `theory.smt2` explains the sections.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;

const THEORY: &str = include_str!("theory.smt2");

fn symbols(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '(', ')', '\n'])
}

/// Puts a whole query together. `sections` adds to those of the theory, and `used` to what `commands` mention.
pub fn assemble(sections: &str, commands: &str, used: &[&str]) -> String {
    let mut used: HashSet<&str> = symbols(commands).chain(used.iter().copied()).collect();
    let all = [THEORY, sections].into_iter().flat_map(|text| text.split(";; ").skip(1));
    let mut all: Vec<_> = all.filter_map(|section| section.split_once('\n')).map(|section| (section, false)).collect();
    let code = |line: &&str| !line.is_empty() && !line.starts_with(';');
    while let Some(((_, body), taken)) =
        all.iter_mut().find(|((heading, _), taken)| !*taken && heading.split(' ').all(|symbol| used.contains(symbol)))
    {
        used.extend(body.lines().filter(code).flat_map(symbols));
        *taken = true;
    }
    let bodies = all.iter().filter(|(_, taken)| *taken).map(|((_, body), _)| *body);
    let lines = bodies.chain([commands]).flat_map(str::lines).filter(code);
    let (declarations, assertions): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("(declare-"));
    [&["(set-logic UFNIA)", "(declare-sort U 0)"], &declarations[..], &assertions, &["(check-sat)\n"]]
        .concat()
        .join("\n")
}
