//! Writes a ledger of the given size to standard output, for measuring. Each entry cites the one before it and an
//! earlier one, so retracting `e1` withdraws them all.

use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let count = std::env::args().nth(1).and_then(|count| count.parse::<u64>().ok());
    let mut out = BufWriter::new(io::stdout().lock());
    for n in 1..=count.ok_or_else(|| io::Error::other("give the number of entries"))? {
        let scattered = n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let citations = if n == 1 { String::new() } else { format!(r#""e{}","e{}""#, n - 1, 1 + scattered % (n - 1)) };
        writeln!(
            out,
            r#"{{"id":"e{n}","type":"claim","status":"active","author":"A{}","text":"Claim {n} follows from two earlier ones.","citations":[{citations}],"meta":{{"stage":"analysis"}},"embedding":[]}}"#,
            n % 8
        )?;
    }
    out.flush()
}
