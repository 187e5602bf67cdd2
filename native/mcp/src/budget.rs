//! What one call may spend. The flags give each budget a default and a ceiling, and a call chooses in between.

use std::fmt::Display;

use clap::value_parser;
use ravel_report::command_line::{seconds, size};
use serde::{Deserialize, Serialize};

use crate::arguments::Arguments;

/// A reply has room for its verdict, whatever else is cut.
pub const SMALLEST_REPLY: u64 = 2 << 10;

#[derive(clap::Args)]
#[command(next_help_heading = "Budgets of one call")]
pub struct Flags {
    /// The time of a call that asks for none [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<f64>,

    /// The most time that a call may ask for [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout_ceiling: Option<f64>,

    /// The states of a search that asks for no number [default: 10000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    max_states: Option<u64>,

    /// The most states that a call may ask for [default: 1000000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    max_states_ceiling: Option<u64>,

    /// The memory of a call that asks for none [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<u64>,

    /// The most memory that a call may ask for [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory_ceiling: Option<u64>,

    /// The size of a reply, if the call asks for none [default: 24K]
    #[arg(long, value_name = "SIZE", value_parser = reply)]
    reply: Option<u64>,

    /// The largest reply that a call may ask for [default: 1M]
    #[arg(long, value_name = "SIZE", value_parser = reply)]
    reply_ceiling: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Allowance<T> {
    pub default: T,
    pub ceiling: T,
}

impl<T: Copy + PartialOrd + Display> Allowance<T> {
    /// Where only one of the two flags is given, the other's usual value makes way for it.
    fn new(flag: &str, given: [Option<T>; 2], [default, ceiling]: [T; 2]) -> Result<Self, String> {
        let (default, ceiling) = (given[0].unwrap_or(default), given[1].unwrap_or(ceiling));
        match given {
            _ if default <= ceiling => Ok(Self { default, ceiling }),
            [None, _] => Ok(Self { default: ceiling, ceiling }),
            [_, None] => Ok(Self { default, ceiling: default }),
            _ => Err(format!("`--{flag}` is more than `--{flag}-ceiling`")),
        }
    }

    fn grant(self, name: &str, wanted: Option<T>, notes: &mut Vec<String>) -> T {
        let wanted = wanted.unwrap_or(self.default);
        if wanted <= self.ceiling {
            return wanted;
        }
        notes.push(format!("`{name}` was lowered to {}, which is this server's ceiling", self.ceiling));
        self.ceiling
    }
}

#[derive(Clone, Copy)]
pub struct Allowances {
    pub seconds: Allowance<f64>,
    pub states: Allowance<u64>,
    pub mebibytes: Allowance<u64>,
    pub reply_bytes: Allowance<u64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Budgets {
    pub seconds: f64,
    pub states: u64,
    pub memory: u64,
    pub reply_bytes: u64,
}

impl Flags {
    pub fn allowances(&self) -> Result<Allowances, String> {
        Ok(Allowances {
            seconds: Allowance::new("timeout", [self.timeout, self.timeout_ceiling], [30.0, 600.0])?,
            states: Allowance::new(
                "max-states",
                [self.max_states, self.max_states_ceiling],
                [10_000_000, 1_000_000_000],
            )?,
            mebibytes: Allowance::new("memory", [self.memory, self.memory_ceiling], [1 << 10, 4 << 10])?,
            reply_bytes: Allowance::new("reply", [self.reply, self.reply_ceiling], [24 << 10, 1 << 20])?,
        })
    }
}

impl Allowances {
    /// `notes` learns of each wish that was over its ceiling.
    pub fn grant(&self, wanted: &Arguments, notes: &mut Vec<String>) -> Budgets {
        Budgets {
            seconds: self.seconds.grant("timeout", wanted.timeout, notes),
            states: self.states.grant("max_states", wanted.max_states, notes),
            memory: self.mebibytes.grant("memory_mb", wanted.memory_mb, notes) << 20,
            reply_bytes: self.reply_bytes.grant("reply_bytes", wanted.reply_bytes, notes),
        }
    }
}

/// In MiB, which is how calls ask for it.
fn memory(text: &str) -> Result<u64, &'static str> {
    Some(size(text)? >> 20).filter(|&size| size > 0).ok_or("the least is 1M")
}

fn reply(text: &str) -> Result<u64, &'static str> {
    Some(size(text)?).filter(|&size| size >= SMALLEST_REPLY).ok_or("the least is 2K")
}
