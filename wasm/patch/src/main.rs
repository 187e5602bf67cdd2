//! Writes the form of a WebAssembly module that is shipped: `ravel-wasm-patch FROM TO`.

mod likeness;
mod order;
mod waits;

fn main() -> walrus::Result<()> {
    for [from, to] in std::env::args_os().skip(1).collect::<Vec<_>>().as_chunks().0 {
        let mut module = walrus::Module::from_file(from)?;
        waits::isolate(&mut module);
        std::fs::write(to, order::by_likeness(&module.emit_wasm())?)?;
    }
    Ok(())
}
