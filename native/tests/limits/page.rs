//! Each row of `docs/limits.md` has a test. A comment above a test names the row by its first cell.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const MARK: &str = "// Limit: ";

/// The first cell of each row of each table.
fn rows(page: &str) -> Vec<&str> {
    let lines: Vec<_> = page.lines().collect();
    let tables = lines.split(|line| !line.starts_with('|'));
    tables.flat_map(|table| table.iter().skip(2)).map(|row| row[1..].split(" |").next().unwrap().trim()).collect()
}

/// Adds the marks in a folder and below it, each with its place.
fn gather(folder: &Path, marks: &mut BTreeMap<String, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("target") && !path.ends_with("node_modules") {
            gather(&path, marks);
        } else if path.extension().is_some_and(|it| it == "rs" || it == "js") {
            let text = fs::read_to_string(&path).unwrap();
            let lines: Vec<_> = text.lines().map(str::trim).collect();
            for (at, row) in lines.iter().enumerate().filter_map(|(at, line)| Some((at, line.strip_prefix(MARK)?))) {
                let place = format!("{}:{}", path.display(), at + 1);
                let marked = lines[at..].iter().find(|line| !line.starts_with("//"));
                let is_test = marked.is_some_and(|line| *line == "#[test]" || line.starts_with("test("));
                assert!(is_test, "{place}: no test follows this mark");
                marks.insert(row.into(), place);
            }
        }
    }
}

#[test]
fn each_row_has_a_test_and_each_mark_a_row() {
    let (root, mut marks) = (Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap(), BTreeMap::new());
    ["core", "native", "pkg-tests"].iter().for_each(|folder| gather(&root.join(folder), &mut marks));
    let (page, mut seen) = (fs::read_to_string(root.join("docs/limits.md")).unwrap(), BTreeSet::new());
    let mut faults = Vec::new();
    for row in rows(&page) {
        if !seen.insert(row) {
            faults.push(format!("two rows start with: {row}"));
        } else if marks.remove(row).is_none() {
            faults.push(format!("no test has the comment: {MARK}{row}"));
        }
    }
    faults.extend(marks.iter().map(|(row, place)| format!("{place}: no row starts with: {row}")));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
