//! Counts, times and sizes as people read them.

use alloc::format;
use alloc::string::{String, ToString};

/// With a comma between thousands: `12,003`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// With a noun whose plural ends in `s`: `1 state`, `12,003 states`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// In the one or two units that suit it: `12 ms`, `1 min 5 s`.
pub fn duration(seconds: f64) -> String {
    let whole = seconds as u64;
    match whole {
        0 if seconds < 0.001 => "under 1 ms".into(),
        0 => format!("{} ms", (seconds * 1000.0) as u64),
        1..60 => format!("{seconds:.1} s"),
        60..3600 => format!("{} min {} s", whole / 60, whole % 60),
        _ => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

/// In megabytes, rounded up, or in gigabytes.
pub fn bytes(bytes: u64) -> String {
    if bytes < 1 << 30 {
        format!("{} MB", bytes.div_ceil(1 << 20))
    } else {
        format!("{:.1} GB", bytes as f64 / f64::from(1 << 30))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_easily() {
        assert_eq!([0, 999, 1000, 12_003_040].map(grouped), ["0", "999", "1,000", "12,003,040"]);
        let times = [0.0, 0.0126, 3.26, 61.0, 7380.0].map(duration);
        assert_eq!(times, ["under 1 ms", "12 ms", "3.3 s", "1 min 1 s", "2 h 3 min"]);
        assert_eq!([1, 3 << 29].map(bytes), ["1 MB", "1.5 GB"]);
    }
}
