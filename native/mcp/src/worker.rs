//! The process that does one call. Whatever a spec makes it do, the server lives on, and gets all the memory back.

use std::io::{self, Read};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use ravel_machine::{Share, console};
use ravel_report::{Progress, Report};

use crate::job::{Job, News};
use crate::reply::Reply;
use crate::sandbox::Sandbox;
use crate::tools::Call;

const TICK: Duration = Duration::from_millis(50);

/// What a process may take besides states and values, which the engines count themselves.
const SLACK_BYTES: u64 = 256 << 20;

pub fn run() -> ! {
    let mut line = String::new();
    let job = io::stdin().read_line(&mut line).and_then(|_| Ok(serde_json::from_str::<Job>(&line)?));
    let Ok(job) = job else { console::exit("", "error: `--worker` is for the server's own use\n", 2) };
    // The server holds the pipe open, so its end is the server's, however that came.
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        console::exit("", "", 3)
    });
    let mut progress = Progress::default();
    std::panic::set_hook(Box::new(|panic| {
        give_up(&format!("Ravel has a bug, please report it: {panic}"), Progress::default())
    }));
    let share = Share::take(job.workers)
        .unwrap_or_else(|error| give_up(&format!("the system refused a thread ({error})"), progress));
    let memory = job.budgets.memory.min(share.memory.unwrap_or(u64::MAX));
    let files = job.counterexample.as_ref().map_or(&job.arguments.files, |it| &it.files);
    let host = Arc::new(Sandbox::new(job.root.clone(), files, share.stack_bytes));
    let (progress_sender, progresses) = mpsc::channel();
    share.pool.spawn(move || {
        let answer = Call::new(job, memory, host, progress_sender).answer();
        console::exit(&line_of(&News::Done(answer)), "", 0)
    });
    loop {
        std::thread::sleep(TICK);
        if let Some(latest) = progresses.try_iter().last() {
            progress = latest;
            console::write(&line_of(&News::Progress(progress)));
        }
        if resident_bytes().is_some_and(|bytes| bytes > memory + memory / 2 + SLACK_BYTES) {
            give_up(&format!("memory ran out (the limit is {} MiB)", memory >> 20), progress);
        }
    }
}

fn line_of(news: &News) -> String {
    serde_json::to_string(news).expect("every key is a string") + "\n"
}

fn give_up(reason: &str, progress: Progress) -> ! {
    let reply = Reply::outcome(&Report::unknown(reason, progress.stats));
    console::exit(&line_of(&News::Done(reply.into())), "", 0)
}

/// Only Linux says.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}
