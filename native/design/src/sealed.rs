//! Where specs run whose results a model gets to see. They cannot write, run a command or read the environment, and a
//! model's text can read only the files that the user's own spec has read.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use ravel_api::agents::{Protocol, VerifyProtocol};
use ravel_api::path::is_module;
use ravel_api::{Check, Host, Layer, Overlay, ReadError};
use ravel_machine::{ProcessHost, Share};
use ravel_report::{CheckRequest, ProtocolOptions, ProtocolReport, Report};

use crate::Fallible;
use crate::session::unknown;

/// The bytes at each path.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Engine {
    share: Share,
    options: ProtocolOptions,
}

pub type Sealed = Overlay<Known, Box<ProcessHost>>;

pub struct Known {
    files: Mutex<Files>,
    /// Whether it reads from the disk, and keeps what it has read.
    records: bool,
}

impl Engine {
    pub fn start(mut options: ProtocolOptions) -> Fallible<Engine> {
        let share = Share::take(options.workers).map_err(|error| {
            unknown("no-answer", format!("the system refused a thread: {error}"), "try fewer --workers")
        })?;
        options.memory = options.memory.or(share.memory);
        Ok(Engine { share, options })
    }

    pub fn options(&self) -> &ProtocolOptions {
        &self.options
    }

    /// Parsing and searching need the large stacks of the pool.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.share.pool.install(work)
    }

    pub fn request(&self, spec: &str) -> CheckRequest {
        let mut request = CheckRequest::default();
        request.spec = spec.into();
        (request.workers, request.timeout, request.memory) =
            (self.options.workers, self.options.timeout, self.options.memory);
        request
    }

    fn sealed(&self, files: Files, records: bool) -> Arc<Sealed> {
        let process = Box::new(ProcessHost::new(self.share.stack_bytes, |_| {}));
        let host = Overlay::new(process, Known { files: Mutex::new(files), records }).compiling();
        let reason = "a spec whose results go to a language model may not read environment variables";
        Arc::new(host.without_environment(reason))
    }

    /// For the user's own spec. `files` take the place of those on the disk.
    pub fn recorder(&self, files: Files) -> Arc<Sealed> {
        self.sealed(files, true)
    }

    pub fn host(&self, files: &Files) -> Arc<dyn Host> {
        self.sealed(files.clone(), false)
    }

    pub fn check(&self, request: &CheckRequest, host: Arc<dyn Host>) -> Report {
        self.run(|| Check::new(request.clone(), host).finish())
    }

    pub fn verify(&self, folder: &str, host: Arc<dyn Host>) -> ProtocolReport {
        self.run(|| match Protocol::load(folder, &*host) {
            Ok(protocol) => VerifyProtocol::new(protocol, self.options.clone(), host).finish(),
            Err(report) => *report,
        })
    }
}

impl Known {
    pub fn files(&self) -> Files {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Layer for Known {
    fn read(&self, path: &str, disk: &(impl Host + ?Sized)) -> Result<Vec<u8>, ReadError> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        match files.get(path) {
            Some(bytes) => Ok(bytes.clone()),
            None if self.records => disk.read(path).inspect(|bytes| drop(files.insert(path.into(), bytes.clone()))),
            // `ravel check` would prefer this file to a built-in module of its name.
            None if is_module(path) && std::path::Path::new(path).exists() => {
                Err(ReadError::Other("a repair may use only the files that the spec used before".into()))
            }
            None => Err(ReadError::NotFound),
        }
    }
}
