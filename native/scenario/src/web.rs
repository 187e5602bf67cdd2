//! `ravel ledger web-input`: a web page as an input, with its address and the time at which it was fetched.

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use clap::Args;
use encoding_rs::{Encoding, UTF_8};
use ravel_llm::Page;
use ravel_report::VERSION;
use ravel_report::command_line::{Exit, Form, seconds};
use serde::Serialize;
use serde_json::Value;

use crate::failure::{self, Fallible};
use crate::folder::{self, Folder};
use crate::scenario;

/// Wide enough that a paragraph stays on one line.
const COLUMNS: usize = 10_000;
const SLUG: usize = 60;
const TITLE: usize = 200;

/// A longer `--timeout` counts as this one.
const LONGEST_SECONDS: f64 = 3600.0;

/// For a page whose elements are nested deeply.
const STACK: usize = 256 << 20;

#[derive(Args)]
pub struct WebInput {
    /// The scenario's folder
    #[arg(long, alias = "scenario", value_name = "DIR")]
    scenario_dir: PathBuf,

    /// A page to fetch (repeatable)
    #[arg(long = "url", value_name = "URL", required_unless_present = "url_file")]
    urls: Vec<String>,

    /// A file with one address on each line
    #[arg(long, value_name = "FILE")]
    url_file: Option<PathBuf>,

    /// Where in the scenario the pages go
    #[arg(long, visible_alias = "out", value_name = "DIR", default_value = "inputs/web")]
    out_dir: String,

    /// Refuse a larger page
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..=4 << 20))]
    max_bytes: u64,

    /// How long fetching one page may take, and so may reading it
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: f64,

    /// Fetch a page that is already there, and replace it if its text has changed
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    pub(crate) form: Form,
}

#[derive(Serialize)]
struct Saved {
    url: String,
    path: String,
    /// `saved`, `unchanged`, or `kept` if it was not fetched again.
    outcome: &'static str,
}

impl WebInput {
    pub(crate) fn run(&self) -> Fallible<Exit> {
        let folder = Folder::open(&self.scenario_dir)?;
        folder.read(scenario::TASK)?;
        folder.path(&self.out_dir)?;
        let listed = self.url_file.as_ref().map(|file| folder::read_text(file, &file.display().to_string()));
        let listed = listed.transpose()?.unwrap_or_default();
        let urls = self.urls.iter().map(String::as_str).chain(listed.lines()).map(str::trim);
        let urls = urls.filter(|url| !url.is_empty() && !url.starts_with('#'));
        let pages = urls.map(|url| self.save(&folder, url)).collect::<Fallible<Vec<_>>>()?;
        if pages.is_empty() {
            return Err(failure::error("usage", "no address was given", "give --url, or list some in --url-file"));
        }
        let line = |page: &Saved| {
            let advice = if page.outcome == "kept" { "; --force fetches it again" } else { "" };
            format!("{} {} from {}{advice}\n", page.outcome, folder.shown(&page.path), page.url)
        };
        let text: String = pages.iter().map(line).collect();
        Ok(crate::exit(&self.form, &serde_json::json!({ "version": VERSION, "pages": pages }), &text, 0))
    }

    fn save(&self, folder: &Folder, url: &str) -> Fallible<Saved> {
        let path = format!("{}/{}.md", self.out_dir.trim_end_matches('/'), file_stem(url));
        let path = path.trim_start_matches('/');
        let saved = |outcome| Saved { url: url.into(), path: path.into(), outcome };
        let old = folder.path(path)?.exists().then(|| folder.read(path)).transpose()?;
        if old.is_some() && !self.force {
            return Ok(saved("kept"));
        }
        let place = url.rsplit_once('@').map_or(url, |(_, after_password)| after_password);
        let timeout = Duration::from_secs_f64(self.timeout.min(LONGEST_SECONDS));
        let hint = "check the address, or raise --max-bytes or --timeout; earlier pages are saved";
        let page = ravel_llm::fetch_page(url, self.max_bytes, timeout)
            .map_err(|error| failure::of_kind(error.kind, "unusable-page", format!("{place}: {error}"), hint))?;
        let (title, text) = read(&page, timeout).map_err(|why| {
            failure::error("unusable-page", format!("{place}: {why}"), "save its text under inputs/ yourself")
        })?;
        // A new time alone would have everything that rests on the page done again.
        if old.is_some_and(|old| scenario::front_matter(&old).1.trim() == text) {
            return Ok(saved("unchanged"));
        }
        let now = ravel_ledger_store::now();
        let mut fields = vec![("source_url", url), ("title", &title), ("fetched_at", &now)];
        fields.push(("content_type", &page.content_type));
        fields
            .extend((page.url.trim_end_matches('/') != url.trim_end_matches('/')).then_some(("final_url", &*page.url)));
        let fields: String = fields.iter().map(|&(key, value)| format!("{key}: {}\n", Value::from(value))).collect();
        folder.write(path, &format!("---\n{fields}---\n\n{text}\n"))?;
        Ok(saved("saved"))
    }
}

/// The same for the same address, and different for another.
fn file_stem(url: &str) -> String {
    let words = url.split_once("://").map_or(url, |it| it.1).split(|c: char| !c.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    slug.truncate(SLUG);
    format!("{slug}-{}", &crate::digest(url)[..8])
}

/// The title and the text.
fn read(page: &Page, timeout: Duration) -> Result<(String, String), String> {
    let content_type = page.content_type.to_ascii_lowercase();
    let kind = content_type.split(';').next().unwrap_or("").trim();
    let head = String::from_utf8_lossy(&page.bytes[..page.bytes.len().min(1024)]).to_ascii_lowercase();
    let is_html = kind.contains("html") || kind.is_empty() && head.trim_start().starts_with('<');
    let encoding = charset(&content_type).or_else(|| charset(&head).filter(|_| is_html).map(Encoding::output_encoding));
    let source = encoding.unwrap_or(UTF_8).decode(&page.bytes).0.replace("\r\n", "\n");
    let is_text = kind.is_empty() || kind.starts_with("text/") || kind.ends_with("json") || kind.ends_with("xml");
    if !is_text || source.contains('\0') {
        return Err(format!("it is not text (`{kind}`)"));
    }
    let (title, text) = if is_html { from_html(source, timeout)? } else { (String::new(), source) };
    if text.trim().is_empty() {
        return Err("it has no text, unless a script writes some".into());
    }
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok((title.chars().take(TITLE).collect(), text.trim().into()))
}

fn charset(text: &str) -> Option<&'static Encoding> {
    let label = text.split_once("charset=")?.1.trim_start_matches(['"', '\'']);
    Encoding::for_label(label.split(['"', '\'', ';', ' ', '>', '/']).next()?.as_bytes())
}

/// On a thread that can be left behind, since parsing HTML takes quadratic time at worst.
fn from_html(html: String, timeout: Duration) -> Result<(String, String), String> {
    let plain = |html: &str| {
        let config = html2text::config::plain_no_decorate().raw_mode(true).allow_width_overflow();
        config.string_from_read(html.as_bytes(), COLUMNS).map_err(|error| format!("its HTML cannot be read: {error}"))
    };
    let (sender, receiver) = mpsc::channel();
    let started = std::thread::Builder::new().stack_size(STACK).spawn(move || {
        let title = plain(title(&html).unwrap_or("")).unwrap_or_default();
        let _ = sender.send(plain(&html).map(|text| (title, text)));
    });
    started.map_err(|error| format!("cannot start a thread: {}", error.kind()))?;
    receiver.recv_timeout(timeout).map_err(|_| "its HTML could not be read within the time limit")?
}

fn title(html: &str) -> Option<&str> {
    let lower = html.to_ascii_lowercase();
    let tag = lower.find("<title")?;
    let start = tag + lower[tag..].find('>')? + 1;
    Some(&html[start..start + lower[start..].find("</title")?])
}
