//! Reading a design, and choosing the properties to check.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Host, Unread, clean};
use ravel_hardware::{Design, MAX_FILE_BYTES, Place};
use ravel_report::{CheckRequest, Location, Phase, Report, SatSolver};

const NAMES_LISTED: usize = 10;

/// A line of a binary file can be of any length.
const LONGEST_LINE: usize = 400;

pub struct Loaded {
    #[cfg(feature = "certificates")]
    pub bytes: Vec<u8>,
    pub design: Design,
    /// Positions among the design's properties.
    pub chosen: Vec<usize>,
}

pub fn load(request: &CheckRequest, host: &dyn Host) -> Result<Loaded, Box<Report>> {
    let path = &request.spec;
    if let Some(report) = crate::check::misplaced_option(request) {
        return Err(Box::new(report));
    } else if request.solver == Some(SatSolver::Varisat) && !cfg!(feature = "certificates") {
        return Err(Box::new(Report::error("usage", "this build of Ravel does not have varisat", None)));
    }
    let bytes =
        Unread::check(host.read(path), path, MAX_FILE_BYTES).map_err(|it| unreadable(it.code, it.message, None))?;
    let design = Design::read(path, &bytes).map_err(|error| match error.place {
        Place::Line(line) => unreadable(error.code, error.message, Some(location(path, &bytes, line))),
        Place::Byte(_) => unreadable(error.code, format!("{path}, {error}"), None),
    })?;
    let chosen = match &request.property {
        Some(name) => Vec::from([choose(&design, name)?]),
        None => (0..design.properties().len()).collect(),
    };
    Ok(Loaded {
        #[cfg(feature = "certificates")]
        bytes,
        design,
        chosen,
    })
}

fn unreadable(code: &str, message: String, location: Option<Location>) -> Box<Report> {
    let mut report = Report::error(code, message, None);
    (report.diagnostics[0].phase, report.diagnostics[0].location) = (Phase::Syntax, location);
    Box::new(report)
}

fn location(path: &str, bytes: &[u8], line: usize) -> Location {
    let whole = clean(bytes);
    let text = whole.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let source = String::from(text[..text.floor_char_boundary(LONGEST_LINE)].trim_end());
    let (line, end_column) = (line as u32, source.chars().count() as u32 + 1);
    Location { file: path.into(), line, column: 1, end_line: line, end_column, source }
}

/// A label wins over a name, so that every property can be chosen whatever the others are called.
fn choose(design: &Design, name: &str) -> Result<usize, Box<Report>> {
    let properties = design.properties();
    if let Some(at) = properties.iter().position(|property| property.label() == name) {
        return Ok(at);
    }
    let named: Vec<usize> = (0..properties.len()).filter(|&at| properties[at].name == name).collect();
    let (message, mut options): (_, Vec<String>) = match named[..] {
        [only] => return Ok(only),
        [] => (format!("the design has no property {name}"), properties.iter().map(|it| it.name.clone()).collect()),
        _ => {
            (format!("several properties are called {name}"), named.iter().map(|&at| properties[at].label()).collect())
        }
    };
    if options.len() > NAMES_LISTED {
        options.splice(NAMES_LISTED.., ["...".into()]);
    }
    let hint = (!options.is_empty()).then(|| format!("choose one of {}", options.join(", ")));
    Err(Box::new(Report::error("unknown-property", message, hint)))
}
