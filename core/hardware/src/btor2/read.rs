//! Reads BTOR2 and checks every sort, so that the simulator and the encoder need not.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{Binary, Btor2, Node, NodeId, Op, State, Unary};
use crate::design::Named;
use crate::order::topological;
use crate::text::{self, Line, Lines, quoted};
use crate::{MAX_GATES, MAX_WIDTH, Place, ReadError, Sort};

/// What an id stands for.
#[derive(Clone, Copy)]
enum Entry {
    Sort(Sort),
    Node(NodeId),
    /// A line that has no value, such as `next` or `bad`.
    Statement,
}

#[derive(Default)]
struct Reader {
    design: Btor2,
    ids: HashMap<u64, Entry>,
    negations: HashMap<NodeId, NodeId>,
    /// Where each node is defined.
    places: Vec<Place>,
}

pub fn read(bytes: &[u8]) -> Result<Btor2, ReadError> {
    let (mut reader, mut lines) = (Reader::default(), Lines::new(bytes));
    for mut line in lines.by_ref() {
        line.rest = line.rest.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii_end();
        if !line.rest.is_empty() {
            reader.line(line)?;
        }
    }
    if reader.ids.is_empty() {
        return Err(lines.place().error("truncated-file", "the file ends before its first definition"));
    }
    let design = &reader.design;
    let reads = |node: NodeId| {
        let op = &design.nodes[node].op;
        op.operands().chain(if let Op::State(state) = *op { design.states[state].init } else { None })
    };
    // Operands come before their users, so the least node of any cycle is a state.
    let first_order = topological(design.nodes.len(), reads).map_err(|state| {
        reader.places[state].error("cyclic-definition", "the initial value of this state depends on itself")
    })?;
    Ok(Btor2 { first_order, ..reader.design })
}

impl Reader {
    fn line(&mut self, mut line: Line) -> Result<(), ReadError> {
        let id = line.parse("an id of 1 or more", |word| text::number(word).filter(|&id| id > 0))?;
        if self.ids.contains_key(&id) {
            return Err(line.place.error("redefined-node", format!("id {id} is already defined")));
        }
        let entry = match line.parse("a keyword", Some)? {
            b"sort" => {
                let sort = self.new_sort(&mut line)?;
                symbol(&mut line);
                Entry::Sort(sort)
            }
            keyword @ (b"init" | b"next") => {
                self.connect(keyword == b"init", &mut line)?;
                symbol(&mut line);
                Entry::Statement
            }
            keyword @ (b"bad" | b"constraint" | b"fair" | b"justice" | b"output") => {
                self.statement(keyword, &mut line)?;
                Entry::Statement
            }
            keyword => Entry::Node(self.node(keyword, &mut line)?),
        };
        line.end()?;
        if self.ids.len().max(self.design.nodes.len()) >= MAX_GATES {
            return Err(line.place.error("design-too-large", format!("the design has more than {MAX_GATES} nodes")));
        }
        self.ids.insert(id, entry);
        Ok(())
    }

    fn new_sort(&self, line: &mut Line) -> Result<Sort, ReadError> {
        let kind = line.parse("`bitvec` or `array`", |word| (word == b"bitvec" || word == b"array").then_some(word))?;
        if kind == b"bitvec" {
            let width = line.parse("a width of 1 or more", |word| text::number(word).filter(|&width| width > 0))?;
            if width > MAX_WIDTH as u64 {
                let message = format!("a width of {width} is beyond the limit of {MAX_WIDTH} bits");
                return Err(line.place.error("design-too-large", message));
            }
            return Ok(Sort::bits(width as usize));
        }
        let (index, cell) = (self.sort(line)?, self.sort(line)?);
        if index.index.is_some() || cell.index.is_some() {
            let message = "arrays of arrays are not supported: use one array whose index is the concatenation of both";
            return Err(line.place.error("nested-array", message));
        }
        Ok(Sort { width: cell.width, index: Some(index.width) })
    }

    fn entry(&self, id: u64, place: Place) -> Result<Entry, ReadError> {
        let undefined = || place.error("undefined-node", format!("id {id} is not defined on an earlier line"));
        self.ids.get(&id).copied().ok_or_else(undefined)
    }

    fn sort(&self, line: &mut Line) -> Result<Sort, ReadError> {
        let id = line.number("the id of a sort")?;
        match self.entry(id, line.place)? {
            Entry::Sort(sort) => Ok(sort),
            _ => Err(mismatch(line, format!("id {id} is not a sort"))),
        }
    }

    fn operand(&mut self, line: &mut Line) -> Result<(NodeId, Sort), ReadError> {
        let is_negated = line.rest.starts_with(b"-");
        let id = line.parse("the id of an operand", |word| text::number(&word[usize::from(is_negated)..]))?;
        let Entry::Node(node) = self.entry(id, line.place)? else {
            return Err(mismatch(line, format!("id {id} has no value, so it cannot be an operand")));
        };
        let sort = self.design.nodes[node].sort;
        if !is_negated {
            return Ok((node, sort));
        } else if sort.index.is_some() {
            return Err(mismatch(line, format!("id {id} is an array, which cannot be negated")));
        }
        if !self.negations.contains_key(&node) {
            let negation = self.add(Node { op: Op::Unary(Unary::Not, node), sort, name: None }, line.place);
            self.negations.insert(node, negation);
        }
        Ok((self.negations[&node], sort))
    }

    /// An operand that must have a certain sort. `what` names its part in the line.
    fn operand_of(&mut self, wanted: Sort, what: &str, line: &mut Line) -> Result<NodeId, ReadError> {
        let (node, sort) = self.operand(line)?;
        expect(wanted, sort, what, line).map(|()| node)
    }

    fn vector(&mut self, line: &mut Line) -> Result<(NodeId, usize), ReadError> {
        match self.operand(line)? {
            (node, Sort { width, index: None }) => Ok((node, width)),
            (_, sort) => Err(mismatch(line, format!("the operand must be a bit-vector, but is {}", describe(sort)))),
        }
    }

    /// An array and an index into it.
    fn cell(&mut self, line: &mut Line) -> Result<(NodeId, NodeId, Sort), ReadError> {
        let (array, sort) = self.operand(line)?;
        let Some(index) = sort.index else {
            return Err(mismatch(line, format!("the first operand must be an array, but is {}", describe(sort))));
        };
        Ok((array, self.operand_of(Sort::bits(index), "the index", line)?, sort))
    }

    fn add(&mut self, node: Node, place: Place) -> NodeId {
        self.design.nodes.push(node);
        self.places.push(place);
        self.design.nodes.len() - 1
    }

    fn connect(&mut self, is_init: bool, line: &mut Line) -> Result<(), ReadError> {
        let sort = self.sort(line)?;
        let state = self.operand_of(sort, "the state", line)?;
        let Op::State(state) = self.design.nodes[state].op else {
            return Err(mismatch(line, "the first operand must be a state".into()));
        };
        let (value, found) = self.operand(line)?;
        if !(is_init && found == Sort::bits(sort.width)) {
            expect(sort, found, "the value", line)?;
        }
        let state = &mut self.design.states[state];
        let (slot, keyword) = if is_init { (&mut state.init, "init") } else { (&mut state.next, "next") };
        match slot.replace(value) {
            Some(_) => Err(line.place.error("redefined-node", format!("the state already has its `{keyword}`"))),
            None => Ok(()),
        }
    }

    fn statement(&mut self, keyword: &[u8], line: &mut Line) -> Result<(), ReadError> {
        if keyword == b"justice" {
            let count = line.number("the number of conditions")?;
            let item = (0..count).map(|_| self.operand_of(Sort::BIT, "a condition", line)).collect::<Result<_, _>>()?;
            self.design.justice.push(Named { item, name: symbol(line) });
        } else if keyword == b"output" {
            let item = self.operand(line)?.0;
            self.design.outputs.push(Named { item, name: symbol(line) });
        } else {
            let item = self.operand_of(Sort::BIT, "the condition", line)?;
            let name = symbol(line);
            match keyword {
                b"bad" => self.design.bad.push(Named { item, name }),
                b"fair" => self.design.fairness.push(item),
                _ => self.design.constraints.push(item),
            }
        }
        Ok(())
    }

    fn node(&mut self, keyword: &[u8], line: &mut Line) -> Result<NodeId, ReadError> {
        let sort = self.sort(line)?;
        let (op, result) = self.operation(keyword, sort, line)?;
        if result != sort {
            let (keyword, result, sort) = (quoted(keyword), describe(result), describe(sort));
            return Err(mismatch(line, format!("{keyword} gives {result} here, but the line's sort is {sort}")));
        }
        let node = self.design.nodes.len();
        match op {
            Op::Input(_) => self.design.inputs.push(node),
            Op::State(_) => self.design.states.push(State { node, init: None, next: None }),
            _ => {}
        }
        Ok(self.add(Node { op, sort, name: symbol(line) }, line.place))
    }

    /// The operation, and the sort that its operands give it.
    fn operation(&mut self, keyword: &[u8], sort: Sort, line: &mut Line) -> Result<(Op, Sort), ReadError> {
        let constant = |value: BigInt| (Op::Constant(value), Sort::bits(sort.width));
        Ok(match keyword {
            b"input" => (Op::Input(self.design.inputs.len()), sort),
            b"state" => (Op::State(self.design.states.len()), sort),
            b"zero" => constant(0.into()),
            b"one" => constant(1.into()),
            b"ones" => constant((-1).into()),
            b"const" => constant(literal(2, sort.width, line)?),
            b"constd" => constant(literal(10, sort.width, line)?),
            b"consth" => constant(literal(16, sort.width, line)?),
            b"uext" | b"sext" => {
                let (operand, width) = self.vector(line)?;
                let more = line.parse("the number of new bits", |word| text::number(word).filter(|&n| n < 1 << 30))?;
                let op = if keyword == b"uext" { Unary::Uext } else { Unary::Sext };
                (Op::Unary(op, operand), Sort::bits(width + more as usize))
            }
            b"slice" => {
                let (operand, width) = self.vector(line)?;
                let (upper, lower) = (line.number("the upper bit")?, line.number("the lower bit")?);
                if lower > upper || upper >= width as u64 {
                    return Err(mismatch(
                        line,
                        format!("a bit-vector of width {width} has no bits {upper} down to {lower}"),
                    ));
                }
                (Op::Unary(Unary::Slice(lower as usize), operand), Sort::bits((upper - lower + 1) as usize))
            }
            b"ite" => {
                let condition = self.operand_of(Sort::BIT, "the condition", line)?;
                let yes = self.operand_of(sort, "the first branch", line)?;
                (Op::Ite(condition, yes, self.operand_of(sort, "the second branch", line)?), sort)
            }
            b"read" => {
                let (array, index, sort) = self.cell(line)?;
                (Op::Read(array, index), Sort::bits(sort.width))
            }
            b"write" => {
                let (array, index, sort) = self.cell(line)?;
                (Op::Write(array, index, self.operand_of(Sort::bits(sort.width), "the value", line)?), sort)
            }
            _ => self.operator(keyword, line)?,
        })
    }

    fn operator(&mut self, keyword: &[u8], line: &mut Line) -> Result<(Op, Sort), ReadError> {
        if let Some(op) = Unary::named(keyword) {
            let (operand, width) = self.vector(line)?;
            let reduces = matches!(op, Unary::Redand | Unary::Redor | Unary::Redxor);
            return Ok((Op::Unary(op, operand), Sort::bits(if reduces { 1 } else { width })));
        }
        let Some(op) = Binary::named(keyword) else {
            return Err(line.place.error("unknown-operator", format!("BTOR2 has no operator {}", quoted(keyword))));
        };
        let ((a, first), (b, second)) = (self.operand(line)?, self.operand(line)?);
        let sort = op.sort(first, second).map_err(|wanted| {
            mismatch(
                line,
                format!("{} needs {wanted}, not {} and {}", quoted(keyword), describe(first), describe(second)),
            )
        })?;
        Ok((Op::Binary(op, a, b), sort))
    }
}

fn literal(radix: u32, width: usize, line: &mut Line) -> Result<BigInt, ReadError> {
    let is_negative = radix == 10 && line.rest.starts_with(b"-");
    let digits = line.parse(&format!("a number in base {radix}"), |word| {
        let digits = &word[usize::from(is_negative)..];
        (!digits.is_empty() && digits.iter().all(|&digit| char::from(digit).is_digit(radix))).then_some(digits)
    })?;
    if radix == 2 && digits.len() != width {
        return Err(mismatch(line, format!("the constant has {} bits, but its sort has {width}", digits.len())));
    }
    // Reading decimal digits takes quadratic time, so too many are refused unread.
    let significant = digits.iter().skip_while(|&&digit| digit == b'0').count();
    let value = if radix == 10 && significant > width / 3 + 1 { None } else { BigUint::parse_bytes(digits, radix) };
    match value.filter(|value| value.bits() <= width as u64).map(BigInt::from) {
        Some(value) => Ok(if is_negative { -value } else { value }),
        None => Err(mismatch(line, format!("the constant {} does not fit in {width} bits", quoted(digits)))),
    }
}

fn symbol(line: &mut Line) -> Option<String> {
    line.word().map(text::name)
}

fn describe(sort: Sort) -> String {
    match sort.index {
        Some(index) => format!("an array from {index} bits to {} bits", sort.width),
        None => format!("a bit-vector of width {}", sort.width),
    }
}

fn expect(wanted: Sort, found: Sort, what: &str, line: &Line) -> Result<(), ReadError> {
    if wanted == found {
        return Ok(());
    }
    Err(mismatch(line, format!("{what} must be {}, but is {}", describe(wanted), describe(found))))
}

fn mismatch(line: &Line, message: String) -> ReadError {
    line.place.error("sort-mismatch", message)
}
