//! The run in a browser. The page is drawn here, and its one line of script only swaps in each new drawing.

mod chart;

use std::convert::Infallible;
use std::fmt::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use futures::stream;
use ravel_report::text::escape_lines;
use ravel_report::{Report, Verdict};
use tokio::sync::watch;

use crate::board::Board;
use crate::{summary, tokens};

/// Between two drawings, so that a busy run does not flood the page.
const PAUSE: Duration = Duration::from_millis(200);

const SCRIPT: &str = "const s = new EventSource(location.pathname + '/events'); s.onmessage = (e) => { \
    document.querySelector('main').innerHTML = e.data; if (e.lastEventId) s.close(); };";

pub struct View {
    title: String,
    /// Part of the address. It lets its holder watch, and nothing else.
    key: [String; 1],
    nonce: String,
    board: watch::Receiver<Board>,
}

impl View {
    pub fn new(title: String, board: watch::Receiver<Board>) -> Result<View, Box<Report>> {
        Ok(View { title, key: [tokens::secret()?], nonce: tokens::secret()?, board })
    }

    pub fn path(&self) -> String {
        format!("/live/{}", self.key[0])
    }

    fn check(&self, key: &str) -> Result<(), StatusCode> {
        tokens::find(&self.key, key.as_bytes()).map(drop).ok_or(StatusCode::NOT_FOUND)
    }
}

pub fn router(view: View) -> Router {
    Router::new().route("/live/{key}", get(show)).route("/live/{key}/events", get(follow)).with_state(Arc::new(view))
}

async fn show(State(view): State<Arc<View>>, Path(key): Path<String>) -> Result<Response, StatusCode> {
    view.check(&key)?;
    let headers =
        [(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"), (header::REFERRER_POLICY, "no-referrer")];
    Ok((headers, Html(page(&view.title, &view.board.borrow(), Some(&view.nonce)))).into_response())
}

async fn follow(State(view): State<Arc<View>>, Path(key): Path<String>) -> Result<Response, StatusCode> {
    view.check(&key)?;
    let mut board = view.board.clone();
    board.mark_changed();
    let drawings = stream::unfold(Some(board), async |board| {
        let mut board = board?;
        tokio::time::sleep(PAUSE).await;
        board.changed().await.ok()?;
        let (drawing, ended) = {
            let board = board.borrow_and_update();
            (Event::default().data(body(&board)), board.verdict.is_some())
        };
        // The last has an id, which tells the page not to call again.
        Some(if ended { (Ok(drawing.id("end")), None) } else { (Ok::<_, Infallible>(drawing), Some(board)) })
    });
    Ok(Sse::new(drawings).keep_alive(KeepAlive::default()).into_response())
}

/// With a nonce, the page follows the run. Without one, it has no script.
pub fn page(title: &str, board: &Board, nonce: Option<&str>) -> String {
    let (title, style, body) = (Text(title), include_str!("page.css"), body(board));
    let allowed = nonce.map(|nonce| format!("; connect-src 'self'; script-src 'nonce-{nonce}'")).unwrap_or_default();
    let script = nonce.map(|nonce| format!(r#"<script nonce="{nonce}">{SCRIPT}</script>"#)).unwrap_or_default();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'{allowed}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title} · Ravel</title>
<style>{style}</style>
<header><h1>{title}</h1></header>
<main>{body}</main>
{script}
</html>
"#
    )
}

fn body(board: &Board) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = write_body(&mut html, board);
    html
}

fn write_body(html: &mut String, board: &Board) -> fmt::Result {
    let (class, state) = match board.verdict {
        Some(Verdict::Holds) => ("good", "Every agent completed."),
        _ if board.stuck => ("bad", "The run cannot finish."),
        Some(Verdict::Unknown) => ("", "The run was stopped."),
        Some(_) => ("bad", "The run failed."),
        None if board.agents.iter().all(|agent| agent.done) => ("good", "Every agent is done."),
        None => ("", "Running…"),
    };
    write!(html, r#"<aside><p id="state" class="{class}">{state}</p><h2>Agents</h2><dl>"#)?;
    for agent in &board.agents {
        write!(html, "<dt>{}</dt><dd>{}", Text(&agent.id), Text(summary::standing(agent)))?;
        agent.phase.iter().try_for_each(|phase| write!(html, " <q>{}</q>", Text(phase)))?;
        html.push_str("</dd>");
    }
    html.push_str("</dl>");
    let waits = board.waits.iter().map(|wait| Text(&wait.text).to_string());
    list(html, "waits", "Waiting", waits)?;
    let queues = board.queues.iter().map(|(id, labels)| Text(format!("{} on {id}", labels.join(", "))).to_string());
    list(html, "queues", "Unread", queues)?;
    let refusals = board.refusals.iter().rev().map(|refusal| {
        let (agent, call, why) = (Text(refusal.attempt.caller()), Text(&refusal.attempt), Text(&refusal.message));
        format!(r#"<b>{agent}</b> <code class="bad">{call}</code><br>{why}"#)
    });
    list(html, "refusals", &format!("Refused calls ({})", board.refused), refusals)?;
    html.push_str("</aside><figure>");
    chart::draw(html, board)?;
    html.write_str("</figure>")
}

/// `items` are markup.
fn list(html: &mut String, id: &str, title: &str, items: impl Iterator<Item = String>) -> fmt::Result {
    let items: String = items.map(|item| format!("<li>{item}</li>")).collect();
    if items.is_empty() { Ok(()) } else { write!(html, r#"<h2>{title}</h2><ul id="{id}">{items}</ul>"#) }
}

/// Shows anything as text, in an element or an attribute. All that an agent or a workspace wrote goes through it.
struct Text<T>(T);

impl<T: fmt::Display> fmt::Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        escape_lines(&self.0.to_string()).chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' | '\n' => write!(f, "&#{};", c as u32),
            _ => f.write_char(c),
        })
    }
}
