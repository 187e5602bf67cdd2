//! Connects each process with every other. Each calls those before it, and answers those after it.
//!
//! Timely can do this too, but it waits for ever, and panics at a stranger's call or a mistaken list.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use ravel_api::{Host, INTERRUPTED};
use socket2::{SockRef, TcpKeepalive};

use crate::Hosts;

/// How long the others have to start.
const WAIT: Duration = Duration::from_secs(300);
const ATTEMPT: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(20);

/// A machine that has said nothing for so long is probed this often, and is lost after so many probes.
const SILENCE: Duration = Duration::from_secs(10);
const PROBES: u32 = 5;

const GREETING_BYTES: usize = 64;
const VERSION: &str = env!("CARGO_PKG_VERSION");

struct Greeting {
    version: String,
    index: usize,
    count: usize,
}

/// Gives what the other side says of itself, if that is Ravel.
fn greet(mut stream: &TcpStream, index: usize, count: usize, wait: Duration) -> Option<Greeting> {
    let mut theirs = [0; GREETING_BYTES];
    stream.set_nonblocking(false).and_then(|()| stream.set_read_timeout(Some(wait))).ok()?;
    stream.write_all(format!("{:GREETING_BYTES$}", format!("ravel {VERSION} {index} {count}")).as_bytes()).ok()?;
    stream.read_exact(&mut theirs).ok()?;
    let ["ravel", version, index, count] = str::from_utf8(&theirs).ok()?.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    Some(Greeting { version: version.into(), index: index.parse().ok()?, count: count.parse().ok()? })
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    let socket = SockRef::from(stream);
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(SILENCE).with_interval(SILENCE).with_retries(PROBES))?;
    // Probes are not sent while data waits to be acknowledged.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(SILENCE * (PROBES + 1)))?;
    stream.set_read_timeout(None).and_then(|()| stream.set_nodelay(true))
}

/// A stream for each process but this one.
pub fn meet(
    hosts: &Hosts,
    index: usize,
    listener: &TcpListener,
    host: &dyn Host,
) -> Result<Vec<Option<TcpStream>>, String> {
    let (count, start) = (hosts.count(), Instant::now());
    let mut streams: Vec<Option<TcpStream>> = (0..count).map(|_| None).collect();
    listener.set_nonblocking(true).map_err(|error| format!("cannot listen: {error}"))?;
    while let Some(missing) = (0..count).find(|&other| other != index && streams[other].is_none()) {
        if host.cancelled() {
            return Err(INTERRUPTED.into());
        } else if start.elapsed() > WAIT {
            return Err(format!("{} did not appear within {} s", hosts.name(missing), WAIT.as_secs()));
        }
        // A call is answered only once that process has made its own, so the caller is patient.
        let (stream, wait) = match missing < index {
            true => (hosts.resolve(missing).iter().find_map(|it| TcpStream::connect_timeout(it, ATTEMPT).ok()), WAIT),
            false => (listener.accept().ok().map(|call| call.0), ATTEMPT * 5),
        };
        let Some((theirs, stream)) = stream.and_then(|stream| Some((greet(&stream, index, count, wait)?, stream)))
        else {
            std::thread::sleep(PAUSE);
            continue;
        };
        let is_expected =
            if missing < index { theirs.index == missing } else { (index + 1..count).contains(&theirs.index) };
        if theirs.version != VERSION {
            return Err(format!("process {} runs Ravel {}, and this one {VERSION}", theirs.index, theirs.version));
        } else if theirs.count != count || theirs.index != index && (!is_expected || streams[theirs.index].is_some()) {
            return Err(format!(
                "a process that takes itself for {} of {} has other --hosts or --process",
                theirs.index, theirs.count
            ));
        } else if theirs.index != index {
            // Otherwise the call has reached itself, as one to a free port on the same machine can.
            tune(&stream)
                .map_err(|error| format!("cannot keep in touch with {}: {error}", hosts.name(theirs.index)))?;
            streams[theirs.index] = Some(stream);
        }
    }
    Ok(streams)
}
