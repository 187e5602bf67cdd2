//! What `serve` and `run` share: from a workspace to a service that listens, and from there to a summary.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{self, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueHint};
use ravel_api::agents::Protocol;
use ravel_launch::Family;
use ravel_machine::console;
use ravel_report::command_line::{Colors, Exit, Form, seconds};
use ravel_report::text;
use ravel_report::{Progress, Report, Verdict};
use ravel_workspace::{Verified, VerifyFlags, Workspace, write_file};
use serde_json::{Value as Json, json};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::desk::Desk;
use crate::record::{self, Trace};
use crate::summary::Summary;
use crate::toolbox::Toolbox;
use crate::typed::{Place, Typed};
use crate::{block_on, cannot_serve, http, live, mcp, tokens, unwritable};

pub const EXIT_CODES: &str = "\
Exit codes:
  0  every agent completed
  1  the protocol has a flaw, or an agent failed or left before it was done
  2  the command line or a file is at fault
  3  a time limit was reached, or the run was interrupted";

/// How long answers that are on their way get, once the run has ended.
const LAST_ANSWERS: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct Flags {
    /// The workspace
    #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
    dir: String,

    /// The address to listen on
    #[arg(long, value_name = "HOST", default_value = "127.0.0.1", help_heading = "Service")]
    host: String,

    /// The port, or 0 for any free one [default: 8780 for serve, and 0 for run]
    #[arg(long, value_name = "PORT", help_heading = "Service")]
    port: Option<u16>,

    /// Also answer requests to this host name (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "Service")]
    allow_host: Vec<String>,

    /// How long a call waits for a lock or a message
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = span, help_heading = "Service")]
    pub wait: Duration,

    /// Stop an agent at this many calls out of order in a row
    #[arg(long, value_name = "N", default_value_t = 3, help_heading = "Service")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    corrections: u32,

    /// How long a typed tool may take
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = span, help_heading = "Service")]
    pub tool_timeout: Duration,

    /// The interpreter for tools_impl.py
    #[arg(long, value_name = "PROGRAM", default_value = "python3", help_heading = "Service")]
    python: String,

    #[command(flatten, next_help_heading = "Verifying")]
    verify: VerifyFlags,

    /// Show the run in a browser, at an address that is printed
    #[arg(long, help_heading = "Output")]
    live: bool,

    /// Where each run gets a numbered folder [default: runs, in the workspace]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    runs: Option<PathBuf>,

    /// Do not show each call on standard error
    #[arg(long, help_heading = "Output")]
    quiet: bool,

    #[command(flatten)]
    form: Form,
}

/// Seconds, up to what any clock can add to now.
pub fn span(text: &str) -> Result<Duration, &'static str> {
    seconds(text).map(|seconds| Duration::from_secs_f64(seconds.min(1e9)))
}

/// A workspace whose protocol holds. `protocol` is the very text that was verified.
pub struct Proven {
    pub workspace: Workspace,
    pub protocol: Protocol,
}

impl Flags {
    /// Verifies the protocol and, only if it holds, does `work`.
    pub fn with_protocol(
        &self,
        colors: Colors,
        work: impl AsyncFnOnce(Proven) -> Result<Summary, Box<Report>>,
    ) -> Exit {
        let workspace = Workspace::open(&self.dir);
        let show = |progress: &Progress| {
            if progress.stats.seconds > 0.3 {
                console::show_progress(progress, colors);
            }
        };
        let (output, columns) = (self.form.output(colors), console::stdout_columns());
        match workspace.examine(&self.verify.options(), &show, |_| {}) {
            Verified { report, protocol: Some(protocol), .. } if report.verdict == Verdict::Holds => {
                report.notes.iter().for_each(|note| console::print(&format!("note: {note}")));
                match block_on(work(Proven { workspace, protocol })) {
                    Ok(summary) => output.answer(&summary, summary.verdict.exit_code(), columns, |it| summary.text(it)),
                    Err(report) => output.report(&report, columns),
                }
            }
            Verified { report, .. } => Exit {
                stderr: "Nothing was started, since only a protocol that holds is served.\n".into(),
                ..output.answer(&report, report.verdict.exit_code(), columns, |it| text::protocol(&report, it))
            },
        }
    }
}

/// Who starts the agents.
#[derive(Clone, Copy, PartialEq)]
pub enum Starter {
    User,
    Ravel,
}

pub struct Service {
    pub url: String,
    /// In the order of the agents.
    pub tokens: Vec<String>,
    pub desk: Desk,
    pub family: Arc<Family>,
    /// The workspace's root and this run's folder, as absolute paths.
    pub root: PathBuf,
    pub folder: PathBuf,
    /// Cancelled by Ctrl-C and its kin.
    pub interrupt: CancellationToken,
    title: String,
    toolbox: Arc<Toolbox>,
    closing: CancellationToken,
    server: JoinHandle<io::Result<()>>,
}

impl Service {
    pub async fn start(flags: &Flags, proven: &Proven, starter: Starter) -> Result<Service, Box<Report>> {
        let Proven { workspace, protocol } = proven;
        // Before there is anything to clean up.
        let interrupt = interruption().map_err(|error| cannot_serve(format!("cannot take over signals: {error}")))?;
        let port = flags.port.unwrap_or(if starter == Starter::User { 8780 } else { 0 });
        let (listener, address) = listen(&flags.host, port).await?;
        let root = path::absolute(&workspace.root).map_err(|error| unwritable(&workspace.root, &error))?;
        let runs = flags.runs.clone().unwrap_or_else(|| root.join("runs"));
        let runs = path::absolute(&runs).map_err(|error| unwritable(&runs, &error))?;
        let family = Family::new().map_err(|error| unwritable(&std::env::temp_dir(), &error))?;
        let folder = record::new_folder(&runs)?;
        let place = Place {
            family: family.clone(),
            workspace: root.clone(),
            logs: folder.clone(),
            python: flags.python.clone(),
            timeout: flags.tool_timeout,
        };
        let typed = Typed::new(protocol.tools(), place).inspect_err(|_| drop(std::fs::remove_dir(&folder)))?;
        typed.warnings().for_each(|warning| console::print(&format!("warning: {warning}")));

        let trace = Trace::create(&folder, protocol.topology(), flags.quiet)?;
        let desk = Desk::open(protocol.clone(), trace, flags.corrections).await?;
        let agents: Vec<_> = protocol.topology().agents.iter().map(|agent| agent.id.clone()).collect();
        let tokens = agents.iter().map(|_| tokens::secret()).collect::<Result<Vec<_>, _>>()?;
        let toolbox = Arc::new(Toolbox::new(agents, desk.clone(), flags.wait, typed));

        let url = format!("http://{}", reachable(address));
        console::print(&format!("serving   {url}/mcp"));
        if !address.ip().is_loopback() {
            console::print("warning: other machines can reach the service, and tokens travel unencrypted");
        }
        let name = root.canonicalize().ok().and_then(|root| Some(root.file_name()?.to_string_lossy().into_owned()));
        let title = name.unwrap_or_else(|| "Protocol".into());
        let view = flags.live.then(|| live::View::new(title.clone(), desk.board.clone())).transpose()?;
        if let Some(view) = &view {
            console::print(&format!("live      {url}{}", view.path()));
        }
        let closing = CancellationToken::new();
        let endpoint = mcp::Endpoint::new(toolbox.clone(), starter == Starter::User, closing.clone());
        let hosts = flags.allow_host.iter().chain([&flags.host]).cloned().collect();
        // A further name suggests a proxy, behind which loopback is not private.
        let private = address.ip().is_loopback() && flags.allow_host.is_empty();
        let door = http::Door { toolbox: toolbox.clone(), tokens: tokens.clone(), hosts, private };
        let router = http::router(door, endpoint, tasks(protocol), view);
        let server = axum::serve(listener, router).with_graceful_shutdown(closing.clone().cancelled_owned());
        let server = tokio::spawn(server.into_future());
        Ok(Service { url, tokens, desk, family, root, folder, interrupt, title, toolbox, closing, server })
    }

    /// Ends the run and all that it started, and writes the summary and the chart.
    pub async fn finish(self) -> Summary {
        let verdict = self.desk.close(self.interrupt.is_cancelled()).await;
        self.closing.cancel();
        let _ = tokio::time::timeout(LAST_ANSWERS, self.server).await;
        self.toolbox.typed.stop().await;
        let survivors = self.family.end();
        let board = self.desk.board.borrow();
        let mut summary = Summary::new(&board, verdict, &self.folder);
        summary.warnings.extend(survivors);
        let chart = live::page(&self.title, &board, None);
        for (name, text) in [("chart.html", chart), ("summary.json", format!("{:#}\n", json!(summary)))] {
            if let Err(report) = write_file(&self.folder.join(name), text.as_bytes()) {
                summary.warnings.extend(report.diagnostics.into_iter().map(|diagnostic| diagnostic.message));
            }
        }
        summary
    }
}

async fn listen(host: &str, port: u16) -> Result<(TcpListener, SocketAddr), Box<Report>> {
    let listener = TcpListener::bind((host.trim_matches(['[', ']']), port)).await;
    listener.and_then(|listener| listener.local_addr().map(|address| (listener, address))).map_err(|error| {
        let hint = "choose another --host or --port; --port 0 takes any free port".into();
        Box::new(Report::error("cannot-serve", format!("cannot listen on {host}, port {port}: {error}"), Some(hint)))
    })
}

/// "Every address" is none that a client can call.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => address,
        SocketAddr::V4(_) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        SocketAddr::V6(_) => (Ipv6Addr::LOCALHOST, address.port()).into(),
    }
}

/// The work to do at each label.
fn tasks(protocol: &Protocol) -> Json {
    let automata = protocol.states().json;
    let states = automata["states"].as_array().into_iter().flatten();
    Json::Object(states.filter_map(|state| Some((state["id"].as_str()?.into(), state.get("task")?.clone()))).collect())
}

fn interruption() -> io::Result<CancellationToken> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        [Kind::interrupt(), Kind::terminate(), Kind::hangup(), Kind::quit()].map(signal)
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];
    let interrupt = CancellationToken::new();
    for signal in signals {
        let (mut signal, interrupt) = (signal?, interrupt.clone());
        tokio::spawn(async move {
            signal.recv().await;
            interrupt.cancel();
        });
    }
    Ok(interrupt)
}
