//! Prints the TypeScript declarations that the npm package is built with.

fn main() {
    print!("{}", ravel_report::typescript::declarations());
}
