//! Times and durations as TLC writes them.

use alloc::format;
use alloc::string::String;

/// `YYYY-MM-DD hh:mm:ss` in UTC, from seconds since 1970.
pub fn date(now: f64) -> String {
    const DAYS_IN_400_YEARS: u64 = 146_097;
    let (days, seconds) = (now as u64 / 86_400, now as u64 % 86_400);
    let (mut year, mut month, mut day) = (1970 + days / DAYS_IN_400_YEARS * 400, 1, days % DAYS_IN_400_YEARS);
    while day >= days_in(year, month) {
        day -= days_in(year, month);
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
    format!("{year}-{month:02}-{:02} {:02}:{:02}:{:02}", day + 1, seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn days_in(year: u64, month: u64) -> u64 {
    match month {
        2 => 28 + u64::from(year.is_multiple_of(4) && !year.is_multiple_of(100) || year.is_multiple_of(400)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The two largest units.
pub fn duration(seconds: f64) -> String {
    match seconds as u64 {
        seconds @ ..60 => format!("{seconds:02}s"),
        seconds @ ..3600 => format!("{:02}min {:02}s", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{:02}h {:02}min", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d {:02}h", seconds / 86_400, seconds / 3600 % 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_follow_the_leap_years() {
        assert_eq!(date(0.0), "1970-01-01 00:00:00");
        assert_eq!(date(951_868_799.9), "2000-02-29 23:59:59");
        assert_eq!(date(4_107_542_400.0), "2100-03-01 00:00:00");
    }

    #[test]
    fn a_duration_has_two_units() {
        assert_eq!([4.2, 64.0, 3720.0, 90_000.0].map(duration), ["04s", "01min 04s", "01h 02min", "1d 01h"]);
    }
}
