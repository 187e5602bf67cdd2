//! A message sequence chart: a line for each agent, a row for each event, an arrow for each message, and a bar for as
//! long as a lock is held.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use ravel_report::Call;

use super::Text;
use crate::board::Board;
use crate::event::{Kind, Outcome, clip};

const COLUMN: usize = 250;
const ROW: usize = 26;
/// Room for the times, and for the bars of the first agent.
const LEFT: usize = 100;
const BAR: usize = 8;
/// What fits in a column. The rest is in the tooltip.
const CHARACTERS: usize = 34;

/// A lock or a unit of a counter, and the rows between which it is held.
struct Bar<'a> {
    column: usize,
    resource: &'a str,
    from: usize,
    to: Option<usize>,
}

pub fn draw(svg: &mut String, board: &Board) -> fmt::Result {
    let column = |kind: &Kind| board.agents.iter().position(|agent| Some(agent.id.as_str()) == kind.agent());
    // A wait is drawn once, however often it is renewed, and a good end needs no second line.
    let dull = |kind: &Kind| matches!(kind, Kind::Timeout(_) | Kind::Ended { outcome: Outcome::Completed, .. });
    let shown = board.events.iter().filter(|event| !dull(&event.kind));
    let mut waiting = vec![false; board.agents.len()];
    let rows = shown.filter_map(|event| {
        let (column, waits) = (column(&event.kind)?, matches!(event.kind, Kind::Wait { .. }));
        (!(std::mem::replace(&mut waiting[column], waits) && waits)).then_some((column, event))
    });
    let rows: Vec<_> = rows.collect();
    let (x, y) = (|column: usize| LEFT + column * COLUMN, |row: usize| row * ROW + ROW / 2 + 4);
    let (width, height) = (x(board.agents.len()), y(rows.len()));

    write!(svg, r#"<svg class="names" width="{width}" height="32" aria-hidden="true">"#)?;
    for (column, agent) in board.agents.iter().enumerate() {
        write!(svg, r#"<text x="{}" y="21">{}</text>"#, x(column) - 6, Text(clip(&agent.id, CHARACTERS)))?;
    }
    write!(svg, r#"</svg><svg id="chart" width="{width}" height="{height}"><title>Sequence chart</title>"#)?;
    svg.push_str(r#"<marker id="head" viewBox="0 0 10 10" refX="15" refY="5" markerWidth="7" markerHeight="7""#);
    svg.push_str(r#" orient="auto"><path d="M0 0 10 5 0 10z"/></marker>"#);
    for column in 0..board.agents.len() {
        write!(svg, r#"<path class="life" d="M{} 0V{height}"/>"#, x(column))?;
    }

    let steps = rows.iter().enumerate().filter_map(|(row, &(column, event))| match &event.kind {
        Kind::Step { call, sent, .. } => Some((row, column, event.seq, call, *sent)),
        _ => None,
    });
    let (mut bars, mut sends) = (Vec::<Bar>::new(), BTreeMap::new());
    let cut = board.events.front().is_some_and(|event| event.seq > 1);
    for (row, column, seq, call, sent) in steps {
        match call {
            Call::Acquire { resource } => bars.push(Bar { column, resource, from: y(row), to: None }),
            Call::Release { resource } => {
                // One agent may give back the unit of a counter that another took.
                let open = bars.iter_mut().filter(|bar| bar.resource == resource && bar.to.is_none());
                match open.max_by_key(|bar| bar.column == column) {
                    Some(bar) => bar.to = Some(y(row)),
                    None if cut => bars.push(Bar { column, resource, from: 0, to: Some(y(row)) }),
                    None => {}
                }
            }
            Call::Send { .. } => drop(sends.insert(seq, (x(column), y(row)))),
            Call::Receive { .. } => {
                if let Some((from_x, from_y)) = sent.and_then(|sent| sends.remove(&sent)) {
                    write!(svg, r#"<path class="message" d="M{from_x} {from_y}L{} {}"/>"#, x(column), y(row))?;
                }
            }
            Call::Done => {}
        }
    }
    // What was taken before the first row that is kept, and is still held.
    for (column, agent) in board.agents.iter().enumerate().filter(|_| cut) {
        for resource in &agent.holding {
            if !bars.iter().any(|bar| bar.column == column && bar.resource == resource && bar.to.is_none()) {
                bars.push(Bar { column, resource, from: 0, to: None });
            }
        }
    }
    bars.sort_by_key(|bar| bar.from);
    // For each agent, where the last bar in each lane ends.
    let mut lanes = vec![Vec::new(); board.agents.len()];
    for bar in &bars {
        let (lanes, to) = (&mut lanes[bar.column], bar.to.unwrap_or(height));
        let lane = lanes.iter().position(|&end| end < bar.from).unwrap_or(lanes.len());
        lanes.resize(lanes.len().max(lane + 1), 0);
        lanes[lane] = to;
        let (left, top, length) = (x(bar.column) - 14 - BAR * lane.min(4), bar.from, to - bar.from);
        write!(svg, r#"<rect class="lock" x="{left}" y="{top}" width="6" height="{length}" rx="3">"#)?;
        write!(svg, "<title>{}</title></rect>", Text(bar.resource))?;
    }

    for (row, &(column, event)) in rows.iter().enumerate() {
        let class = match &event.kind {
            Kind::Step { call: Call::Acquire { .. } | Call::Release { .. }, .. } => "locking",
            Kind::Step { call: Call::Done, .. } => "good",
            Kind::Step { .. } => "step",
            Kind::Refused(_) | Kind::Left { .. } | Kind::Ended { .. } => "bad",
            _ => "muted",
        };
        let (x, y, text) = (x(column), y(row), event.kind.to_string());
        write!(svg, r#"<g class="{class}"><title>{} {}</title>"#, Text(&board.agents[column].id), Text(&text))?;
        write!(svg, r#"<text class="time" x="48" y="{}">{:.1}s</text>"#, y + 4, event.seconds)?;
        match event.kind {
            Kind::Refused(_) => write!(svg, r#"<path class="cross" d="M{} {}l10 10m0-10l-10 10"/>"#, x - 5, y - 5)?,
            _ => write!(svg, r#"<circle cx="{x}" cy="{y}" r="4"/>"#)?,
        }
        write!(svg, r#"<text x="{}" y="{}">{}</text></g>"#, x + 12, y + 4, Text(clip(&text, CHARACTERS)))?;
    }
    svg.push_str("</svg>");
    if cut {
        svg.push_str("<figcaption>Earlier events are in the trace.</figcaption>");
    }
    Ok(())
}
