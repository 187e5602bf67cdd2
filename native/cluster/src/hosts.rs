//! The file that lists a cluster: one `HOST:PORT` a line, in the order of the processes. `#` starts a comment.

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

use ravel_api::{Host, ReadError, decode};

use crate::Mistake;

/// Each process has two threads and a socket for every other one.
const MOST_PROCESSES: usize = 256;

pub struct Hosts {
    path: String,
    addresses: Vec<String>,
}

impl Hosts {
    pub fn read(path: &str, host: &dyn Host) -> Result<Hosts, Mistake> {
        const FORM: &str = "write one address a line, such as 10.0.0.5:7100";
        let bytes = host.read(path).map_err(|error| {
            let why = if let ReadError::Other(why) = error { why } else { "there is no such file".into() };
            (format!("cannot read {path}: {why}"), FORM)
        })?;
        let mut addresses: Vec<String> = Vec::new();
        for (line, number) in decode(&bytes).lines().zip(1..) {
            let address = line.split('#').next().unwrap_or_default().trim();
            let is_sound = address.rsplit_once(':').is_some_and(|(name, port)| {
                !name.is_empty() && !name.contains(char::is_whitespace) && port.parse().is_ok_and(|port: u16| port > 0)
            });
            if address.is_empty() {
                continue;
            } else if !is_sound {
                let shown: String = address.chars().take(80).collect();
                return Err((format!("{path}:{number}: `{shown}` is not a host and a port"), FORM));
            } else if addresses.iter().any(|earlier| earlier == address) {
                return Err((format!("{path}:{number}: {address} is listed twice"), "give each process its own port"));
            } else if addresses.len() == MOST_PROCESSES {
                let message = format!("{path}:{number}: a cluster has at most {MOST_PROCESSES} processes");
                return Err((message, "run one process on each machine; it uses all the cores"));
            }
            addresses.push(address.into());
        }
        if addresses.is_empty() {
            Err((format!("{path} lists no address"), FORM))
        } else {
            Ok(Hosts { path: path.into(), addresses })
        }
    }

    pub fn count(&self) -> usize {
        self.addresses.len()
    }

    pub(crate) fn name(&self, index: usize) -> String {
        format!("process {index} ({})", self.addresses[index])
    }

    /// A name may come to be known only once its machine is up.
    pub(crate) fn resolve(&self, index: usize) -> Vec<SocketAddr> {
        self.addresses[index].to_socket_addrs().map(Iterator::collect).unwrap_or_default()
    }

    pub(crate) fn bind(&self, index: usize) -> Result<TcpListener, Mistake> {
        let Some(address) = self.addresses.get(index) else {
            let message = format!("there is no process {index}: the last in {} is {}", self.path, self.count() - 1);
            return Err((message, "--process counts the addresses from 0"));
        };
        TcpListener::bind(address).map_err(|error| {
            (format!("cannot listen on {address}: {error}"), "the address has to be this machine's, with a free port")
        })
    }
}
