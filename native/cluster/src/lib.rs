//! The processes of one search, joined by timely dataflow.
//!
//! The search says what goes to whom, round by round. A round is an epoch of one dataflow with one exchange, and timely's
//! progress tracking tells when all of it has arrived.

mod dataflow;
mod hosts;
mod meeting;
mod wire;

use std::net::TcpListener;
use std::sync::Arc;

use ravel_api::Host;
use ravel_api::storage::Peers;

use crate::dataflow::Dataflow;
pub use crate::hosts::Hosts;

/// What is wrong, and what to do about it.
pub type Mistake = (String, &'static str);

pub struct Cluster {
    hosts: Hosts,
    index: usize,
    /// Says when to stop waiting.
    host: Arc<dyn Host>,
    listener: Option<TcpListener>,
    dataflow: Option<Dataflow>,
}

impl Cluster {
    /// Takes this process's address. The others are met in the first round.
    pub fn bind(hosts: Hosts, index: usize, host: Arc<dyn Host>) -> Result<Cluster, Mistake> {
        let listener = hosts.bind(index)?;
        Ok(Cluster { hosts, index, host, listener: Some(listener), dataflow: None })
    }
}

impl Peers for Cluster {
    fn index(&self) -> usize {
        self.index
    }

    fn count(&self) -> usize {
        self.hosts.count()
    }

    fn exchange(&mut self, messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String> {
        if let Some(listener) = self.listener.take() {
            let streams = meeting::meet(&self.hosts, self.index, &listener, &*self.host)?;
            self.dataflow = Some(Dataflow::start(streams, self.index, self.host.clone())?);
        }
        let dataflow = self.dataflow.as_ref().ok_or("the processes have not met")?;
        dataflow.round(messages).map_err(|failure| failure.describe(&self.hosts))
    }
}
