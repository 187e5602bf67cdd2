//! What the operators on sets and functions do to types. A part to which an operator does not apply gives nothing.

use alloc::vec::Vec;

use super::{Keys, Lattice, Node, Set, Ty};

impl Lattice {
    /// The elements of the sets in `ty`. Those of an open constant are the caller's to add.
    pub fn elements(&self, ty: Ty) -> Set {
        match &self[ty] {
            Node { any: true, .. } => Set { element: Ty::ANY, keys: Keys::Other },
            node => node.set.unwrap_or(Set { element: Ty::NOTHING, keys: Keys::FromOne }),
        }
    }

    pub fn apply(&mut self, function: Ty, key: Ty) -> Ty {
        let (function, key) = (self.node(function), self.node(key));
        if function.is_vague() {
            return Ty::ANY;
        }
        self.steps += function.parts().count();
        let items = function.tuples.iter().flat_map(|items| items.iter().zip(1..));
        let mut found: Vec<_> = items.filter(|&(_, at)| key.has_int(at)).map(|(&item, _)| item).collect();
        found.extend(function.records.iter().flatten().filter(|field| key.has_string(field.0)).map(|field| field.1));
        // A key that has no value yet still shows what the function holds.
        found.extend(function.list.map(|list| list.item));
        found.extend(function.map.map(|map| map.1));
        self.join_all(found)
    }

    /// The items of the sequences in `ty`.
    pub fn items(&mut self, ty: Ty) -> Ty {
        self.apply(ty, Ty::INT)
    }

    pub fn domain(&mut self, function: Ty) -> Set {
        let function = self.node(function);
        if function.is_vague() {
            return Set { element: Ty::ANY, keys: Keys::Other };
        }
        let mut keys = Vec::from_iter(function.map.map(|map| map.0));
        for fields in &function.records {
            keys.push(self.strings(fields.iter().map(|field| field.0).collect()));
        }
        let is_table = function.list.is_some_and(|list| list.is_table);
        let kind = match keys.is_empty() {
            true if is_table => Keys::FromOne,
            true => Keys::Positions,
            false => Keys::Other,
        };
        if function.list.is_some() || function.tuples.iter().any(|items| !items.is_empty()) {
            keys.push(Ty::INT);
        }
        Set { element: self.join_all(keys), keys: kind }
    }

    /// `[function EXCEPT ![k1][k2] = value]`
    pub fn update(&mut self, function: Ty, path: &[Ty], value: Ty) -> Ty {
        let Some((&key, rest)) = path.split_first() else { return value };
        if self[function].is_vague() {
            return Ty::ANY;
        }
        let (old, is_sure, key) = (self.node(function), self.is_single(key), self.node(key));
        // Evaluation leaves a model value as it is, so those stay.
        let mut node = Node { models: old.models.clone(), ..Node::default() };
        (node.tuples, node.records, node.list, node.map) = (old.tuples.clone(), old.records.clone(), old.list, old.map);
        let mut change = |part: &mut Ty, is_sure: bool| {
            let new = self.update(*part, rest, value);
            *part = if is_sure { new } else { self.join(*part, new) };
        };
        let items = node.tuples.iter_mut().flat_map(|items| items.iter_mut().zip(1..));
        items.filter(|(_, at)| key.has_int(*at)).for_each(|(item, _)| change(item, is_sure && !key.is_vague()));
        let fields = node.records.iter_mut().flatten().filter(|field| key.has_string(field.0));
        fields.for_each(|field| change(&mut field.1, is_sure && !key.is_vague()));
        node.list.iter_mut().for_each(|list| change(&mut list.item, false));
        node.map.iter_mut().for_each(|map| change(&mut map.1, false));
        self.add(node)
    }

    /// `key :> value`
    pub fn pair(&mut self, key: Ty, value: Ty) -> Ty {
        match self.name(key) {
            Some(name) => self.record(Vec::from([(name, value)])),
            None => self.map(key, value),
        }
    }

    /// `first @@ second`. Records stay records.
    pub fn overlay(&mut self, first: Ty, second: Ty) -> Ty {
        let shapes = |node: &Node| {
            let is_plain = !node.is_vague() && node.list.is_none() && node.map.is_none();
            let empty = node.tuples.iter().map(|_| Vec::new());
            (is_plain && node.tuples.iter().all(Vec::is_empty)).then(|| empty.chain(node.records.clone()).collect())
        };
        let (Some::<Vec<_>>(firsts), Some(seconds)) = (shapes(&self[first]), shapes(&self[second])) else {
            let keys = [first, second].map(|it| self.domain(it).element);
            let values = [first, second].map(|it| self.apply(it, Ty::ANY));
            let (key, value) = (self.join_all(keys.into()), self.join_all(values.into()));
            return self.map(key, value);
        };
        let mut found = Vec::new();
        for (ours, theirs) in firsts.iter().flat_map(|ours| seconds.iter().map(move |theirs| (ours, theirs))) {
            let added = theirs.iter().filter(|field| ours.binary_search_by_key(&field.0, |own| own.0).is_err());
            let fields: Vec<_> = ours.iter().chain(added).copied().collect();
            found.push(if fields.is_empty() { Ty::EMPTY } else { self.record(fields) });
        }
        self.join_all(found)
    }

    /// A sequence, or a string, that is made of pieces of these.
    pub fn spliced(&mut self, pieces: &[Ty]) -> Ty {
        let may_be = |test: fn(&Node) -> bool| pieces.iter().all(|&piece| self[piece].is_vague() || test(&self[piece]));
        let is_text = may_be(|node| node.strings.is_some());
        let is_list = may_be(|node| node.list.is_some() || node.map.is_some() || !node.tuples.is_empty());
        if is_text && pieces.iter().all(|&piece| self[piece].is_vague()) {
            return Ty::ANY;
        }
        let items = pieces.iter().map(|&piece| self.items(piece)).collect();
        let item = self.join_all(items);
        let list = if is_list { self.seq(item) } else { Ty::NOTHING };
        self.join(list, if is_text { Ty::STR } else { Ty::NOTHING })
    }
}
