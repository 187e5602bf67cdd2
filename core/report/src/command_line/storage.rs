//! The flags of `check` for searches that outgrow memory, outlast a crash or span machines.

use clap::Args;

use super::check::Check;
use super::flags::LedgerFlag;
use super::values::{other_than_spec, seconds, size};
use super::{Colors, Invocation, Output};
use crate::{CheckRequest, StorageOptions};

#[derive(Args)]
pub(super) struct Search {
    #[command(flatten)]
    check: Check,

    #[command(flatten)]
    ledger: LedgerFlag,

    /// Check again whenever a file of the check is saved, until Ctrl-C (native binary)
    #[arg(long, help_heading = None, conflicts_with_all = ["workdir", "resume", "checkpoint", "max_disk", "hosts"])]
    watch: bool,

    #[command(flatten)]
    storage: StorageFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Heavy runs of TLA+ specs (native binary)")]
struct StorageFlags {
    /// The folder for checkpoints, and for what outgrows --memory [default: SPEC.ravel, made when needed]
    #[arg(long, value_name = "DIR", value_parser = folder)]
    workdir: Option<String>,

    /// Go on from the last checkpoint in that folder
    #[arg(long)]
    resume: bool,

    /// The time between two checkpoints, or 0 for none at all [default: 900]
    #[arg(long, value_name = "SECONDS", value_parser = interval)]
    checkpoint: Option<f64>,

    /// Give up at this much disk, such as 100G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_disk: Option<u64>,

    /// Write nothing, and give up when memory is full
    #[arg(long, conflicts_with_all = ["workdir", "resume", "checkpoint", "max_disk", "hosts"])]
    no_disk: bool,

    /// Share the search among the processes that this file lists, one HOST:PORT a line
    #[arg(long, value_name = "FILE", requires = "process")]
    hosts: Option<String>,

    /// Which of those this process is, counted from 0
    #[arg(long, value_name = "N", requires = "hosts")]
    process: Option<usize>,
}

impl Search {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let StorageFlags { workdir, resume, checkpoint, max_disk, no_disk, hosts, process } = self.storage;
        let cluster = hosts.zip(process);
        let storage = StorageOptions { workdir, parent: None, resume, checkpoint, max_disk, no_disk, cluster };
        let output = Output { ledger: self.ledger.ledger, ..self.check.output(colors) };
        let request = self.check.request();
        match storage.demand() {
            Some(flag) if other_than_spec(&request.spec).is_some() => {
                refuse(&format!("`{flag}` applies only to TLA+ specs"), &output)
            }
            _ if self.watch && output.ci.is_some() => {
                refuse("`--watch` gives many reports, and a SARIF or JUnit file holds one", &output)
            }
            _ if self.watch && output.ledger.is_some() => {
                refuse("`--ledger` records one verdict, and `--watch` gives one for every save", &output)
            }
            _ if storage.cluster.is_some() && output.ledger.is_some() => {
                refuse("`--ledger` cannot tell which files the other processes of `--hosts` read", &output)
            }
            _ if self.watch => Invocation::Watch { request, output },
            _ => Invocation::Check { request, output, storage },
        }
    }
}

impl Invocation {
    pub(super) fn in_memory(output: Output, request: CheckRequest) -> Invocation {
        Invocation::Check { request, output, storage: StorageOptions { no_disk: true, ..StorageOptions::default() } }
    }
}

fn refuse(message: &str, output: &Output) -> Invocation {
    Invocation::Reply(output.mistake(message, None))
}

fn interval(text: &str) -> Result<f64, &'static str> {
    if text == "0" { Ok(0.0) } else { seconds(text).map_err(|_| "write a number of seconds, such as 600, or 0") }
}

fn folder(text: &str) -> Result<String, &'static str> {
    if text.is_empty() { Err("write the path of a folder, such as run or .") } else { Ok(text.into()) }
}
