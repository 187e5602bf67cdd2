use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use crate::stage::{PANEL, Stage};

const PAGE: &[u8] = b"<html><head><title>Caf\xe9 &amp; \"bridge\"</title><style>p{}</style></head>\
    <body><script>hidden()</script><p>It carries <b>40</b>&#32;tonnes.</p></body></html>";

/// The address of a server on this machine.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let (mut stream, mut request) = (BufReader::new(stream.unwrap()), String::new());
            while stream.read_line(&mut request).is_ok_and(|length| length > 2) {}
            let path = request.split(' ').nth(1).unwrap_or("");
            let number = path.rsplit('/').next().and_then(|last| last.parse().ok()).unwrap_or(0_usize);
            let (hop, text) =
                (format!("302 Found\r\nlocation: /hops/{}", number.saturating_sub(1)), vec![b'a'; number]);
            let (head, body): (_, &[u8]) = match path {
                "/page" | "/hops/0" => ("200 OK\r\ncontent-type: text/html; charset=ISO-8859-1", PAGE),
                "/moved" => ("302 Found\r\nlocation: /page", b""),
                "/loop" => ("302 Found\r\nlocation: /loop", b""),
                "/image" => ("200 OK\r\ncontent-type: image/png", b"PNG"),
                "/silent" => {
                    let _ = stream.read(&mut [0]);
                    continue;
                }
                _ if path.starts_with("/hops/") => (&hop, b""),
                _ if path.starts_with("/bytes/") => ("200 OK\r\ncontent-type: text/plain", &text),
                _ => ("404 Not Found", b""),
            };
            let head = format!("HTTP/1.1 {head}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
            let _ = stream.get_mut().write_all(&[head.as_bytes(), body].concat());
        }
    });
    url
}

#[test]
fn a_page_becomes_a_source_with_its_address_and_time() {
    let url = serve();
    let stage = Stage::new(&format!("[stages.read]\ninputs = ['source_url:{url}/moved']"));
    stage.write("urls.txt", format!("# pages\r\n{url}/moved\r\n"));
    let fetch = |flags: &str| {
        stage.ledger(&format!("web-input --scenario-dir s --url-file s/urls.txt --json {flags}")).json()["pages"][0]
            .clone()
    };
    let page = fetch(&format!("--max-bytes {}", PAGE.len()));
    let text = stage.read(page["path"].as_str().unwrap());
    assert!(text.ends_with("---\n\nIt carries 40 tonnes.\n"), "{text}");
    assert_eq!([fetch("")["outcome"].clone(), fetch("--force")["outcome"].clone()], ["kept", "unchanged"]);
    stage.run();
    let meta = &stage.entry("e5")["meta"];
    assert!(meta["title"] == "Café & \"bridge\"" && meta["final_url"] == format!("{url}/page"), "{meta}");
    assert!(
        stage
            .read("report.md")
            .contains(&format!("from {url}/moved, fetched {}", meta["fetched_at"].as_str().unwrap()))
    );
}

// Limit: A web page
// Limit: Redirects on the way to a page
// Limit: Fetching a page, and then reading its HTML
#[test]
fn a_page_that_cannot_be_used_is_not_saved() {
    let (url, stage) = (serve(), Stage::new(PANEL));
    let cases = [
        (format!("{url}/page --max-bytes {}", PAGE.len() - 1), 2, "more than"),
        (format!("{url}/gone"), 2, "404"),
        (format!("{url}/loop"), 2, "redirects"),
        (format!("{url}/image"), 2, "not text"),
        (format!("{url}/page --out-dir ../out"), 2, "leads out"),
        (url.replace("//", "//me:hunter2@"), 2, "password"),
        (format!("file://{}", stage.path("task.md").display()), 2, "http or https"),
        (format!("{url}/silent --timeout 1"), 3, "time limit"),
    ];
    for (flags, code, words) in cases {
        let ran = stage.ledger(&format!("web-input --scenario-dir s --json --url {flags}"));
        assert!(
            ran.code == Some(code) && ran.stdout.contains(words) && !ran.stdout.contains("hunter2"),
            "{}",
            ran.stdout
        );
    }
    assert!(!stage.path("inputs/web").exists());
}

// Limit: A web page
// Limit: Redirects on the way to a page
#[test]
fn a_page_has_a_million_bytes_and_five_redirects_by_default() {
    let (url, stage) = (serve(), Stage::new(PANEL));
    for (path, most, words) in [("bytes", 1_000_000, "more than"), ("hops", 5, "more than 5 redirects")] {
        let fetch = |number| stage.ledger(&format!("web-input --scenario-dir s --json --url {url}/{path}/{number}"));
        assert_eq!(fetch(most).json()["pages"][0]["outcome"], "saved");
        let ran = fetch(most + 1);
        assert!(ran.code == Some(2) && ran.stdout.contains(words), "{}", ran.stdout);
    }
}
