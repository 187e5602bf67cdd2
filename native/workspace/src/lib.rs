//! A protocol's folder, and the commands that read and write it.
