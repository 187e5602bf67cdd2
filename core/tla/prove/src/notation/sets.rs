//! A listed set, written as briefly as names, ranges, products and unions allow.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;
use core::mem::discriminant;

use ravel_tla_reference::{Value, distinct};

use super::{Binding, Notation, SetText, field_name, is_numbered, joined};

type Elements = BTreeSet<Value>;

/// The values of a function, in the order of its keys.
type Row = Vec<Value>;

/// A set for each column.
type Product = Vec<Elements>;

/// Products that have just these rows between them. It splits by the column with the fewest values, which is the tag
/// of a message.
fn products(rows: &BTreeSet<Row>) -> Vec<Product> {
    let column = |at: usize| rows.iter().map(|row| row[at].clone()).collect::<Elements>();
    let columns: Product = (0..rows.first().map_or(0, Vec::len)).map(column).collect();
    let size = columns.iter().fold(1usize, |size, column| size.saturating_mul(column.len()));
    let varied = (0..columns.len()).filter(|&at| columns[at].len() > 1).min_by_key(|&at| columns[at].len());
    let Some(at) = varied.filter(|_| size > rows.len()) else { return Vec::from([columns]) };

    let mut rests = BTreeMap::<&Value, BTreeSet<Row>>::new();
    for row in rows {
        rests.entry(&row[at]).or_default().insert([&row[..at], &row[at + 1..]].concat());
    }
    let mut tags = BTreeMap::<Product, Elements>::new();
    for (tag, rest) in rests {
        for product in products(&rest) {
            tags.entry(product).or_default().insert(tag.clone());
        }
    }
    let whole = |(mut product, tags): (Product, Elements)| {
        product.insert(at, tags);
        product
    };
    BTreeSet::from_iter(tags.into_iter().map(whole)).into_iter().collect()
}

/// Whether any two of the values can be compared, as far as can be seen without trying each pair.
fn are_alike(mut values: Vec<&Value>) -> bool {
    values.retain(|value| !matches!(value, Value::Model { .. }));
    let (mut elements, mut fields) = (Vec::new(), BTreeMap::<&Value, Vec<&Value>>::new());
    for &value in &values {
        match value {
            _ if discriminant(value) != discriminant(values[0]) => return false,
            Value::Set(inner) => elements.extend(inner.iter()),
            Value::Function(pairs) => pairs.iter().for_each(|(key, value)| fields.entry(key).or_default().push(value)),
            _ => {}
        }
    }
    elements.extend(fields.keys());
    elements.is_empty() || fields.into_values().chain([elements]).all(are_alike)
}

impl Notation {
    pub(super) fn compact(&self, elements: &Elements) -> SetText {
        if let Some((name, _)) = self.scope.sets().find(|set| !set.1.is_empty() && set.1.iter().eq(elements)) {
            return SetText::closed(name.clone());
        }
        let (mut rest, mut parts) = (elements.clone(), Vec::new());
        // Numbers that happen to fill a named set seldom mean it.
        let is_part = |set: &[Value], rest: &Elements| {
            set.len() > 1 && !matches!(set[0], Value::Int(_)) && set.iter().all(|element| rest.contains(element))
        };
        while let Some((name, set)) =
            self.scope.sets().filter(|set| is_part(set.1, &rest)).min_by_key(|set| usize::MAX - set.1.len())
        {
            parts.push(SetText::closed(name.clone()));
            rest.retain(|element| set.binary_search(element).is_err());
        }

        let (mut booleans, mut numbers, mut names, mut sets) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut functions = BTreeMap::<Row, BTreeSet<Row>>::new();
        for element in rest {
            match &element {
                Value::Bool(_) => booleans.push(element),
                Value::Int(number) => numbers.push(*number),
                Value::Set(_) => sets.push(element),
                Value::Function(pairs) => {
                    let (keys, row) = pairs.iter().cloned().unzip();
                    functions.entry(keys).or_default().insert(row);
                }
                _ => names.push(element),
            }
        }
        parts.extend(if booleans.len() == 2 {
            [SetText::closed("BOOLEAN".into())].into()
        } else {
            self.listed(booleans)
        });
        parts.extend(self.numbers(&numbers));
        parts.extend(self.family(sets));
        functions.iter().for_each(|(keys, rows)| parts.extend(self.rows(keys, rows)));
        parts.extend(self.listed(names));
        SetText::union(parts)
    }

    /// One list, or several if some elements cannot be compared.
    fn listed(&self, elements: Vec<Value>) -> Vec<SetText> {
        let (mut lists, is_one) = (Vec::<Vec<Value>>::new(), are_alike(elements.iter().collect()));
        for element in elements {
            let fits = |list: &&mut Vec<Value>| is_one || list.iter().all(|it| distinct(it, &element));
            match lists.iter_mut().find(fits) {
                Some(list) => list.push(element),
                None => lists.push(Vec::from([element])),
            }
        }
        lists.into_iter().map(|list| SetText::closed(self.value(&Value::set(list), &[]))).collect()
    }

    pub(super) fn range(&self, low: i64, high: i64) -> SetText {
        SetText(format!("{}..{}", self.number(low), self.number(high)), Binding::Infix)
    }

    fn numbers(&self, numbers: &[i64]) -> Vec<SetText> {
        let (mut parts, mut single) = (Vec::new(), Vec::new());
        for run in numbers.chunk_by(|a, b| a + 1 == *b) {
            match run {
                [low, _, .., high] if self.has("..") => parts.push(self.range(*low, *high)),
                _ => single.extend(run.iter().copied().map(Value::Int)),
            }
        }
        parts.extend(self.listed(single));
        parts
    }

    fn family(&self, sets: Vec<Value>) -> Vec<SetText> {
        match sets.last() {
            Some(Value::Set(all)) if (2..32).contains(&all.len()) && sets.len() == 1 << all.len() => {
                let all = Elements::from_iter(all.iter().cloned());
                let is_part = |set: &Value| matches!(set, Value::Set(it) if it.iter().all(|it| all.contains(it)));
                if sets.iter().all(is_part) { Vec::from([self.compact(&all).subsets()]) } else { self.listed(sets) }
            }
            _ => self.listed(sets),
        }
    }

    /// Functions with the same keys.
    fn rows(&self, keys: &[Value], rows: &BTreeSet<Row>) -> Vec<SetText> {
        let function = |row: &Row| Value::function(keys.iter().cloned().zip(row.iter().cloned()).collect());
        let product = |columns: Product| self.product(keys, columns.iter().map(|it| self.compact(it)).collect());
        let factored: Option<Vec<SetText>> = products(rows).into_iter().map(product).collect();
        let length = |parts: &[SetText]| parts.iter().map(|part| part.0.len() + 6).sum::<usize>();
        match factored {
            Some(factored) if 4 * factored.len() <= rows.len() => factored,
            factored => {
                let listed = self.listed(rows.iter().map(function).collect());
                factored.filter(|factored| length(factored) <= length(&listed)).unwrap_or(listed)
            }
        }
    }

    /// The functions with a value of its set at each key, if TLA+ has a form for them.
    pub(super) fn product(&self, keys: &[Value], mut sets: Vec<SetText>) -> Option<SetText> {
        let Some(first) = sets.first() else { return Some(SetText::closed("{<<>>}".into())) };
        let is_uniform = sets.iter().all(|set| set.0 == first.0);
        let is_named = self.scope.sets().any(|set| set.1 == keys);
        let fields: Option<Vec<&str>> = keys.iter().map(field_name).collect();
        let is_tuple = keys.len() > 1 && is_numbered(keys);
        if is_uniform && (is_named || fields.is_none() && !(is_tuple && keys.len() == 2)) {
            Some(SetText::closed(format!("[{} -> {}]", self.set(keys), sets.swap_remove(0).0)))
        } else if let Some(fields) = fields {
            let fields = fields.into_iter().zip(sets).map(|(field, set)| format!("{field} : {}", set.0));
            Some(SetText::closed(format!("[{}]", joined(fields, ", "))))
        } else {
            let factors = sets.into_iter().map(|set| set.operand(Binding::Closed));
            is_tuple.then(|| SetText(joined(factors, " \\X "), Binding::Infix))
        }
    }
}
