//! Finds the library through pkg-config, and writes a function for each op in its `api.json`.

mod json;
mod ops;

use std::{env, fs, path::Path, process::Command};

fn variable(name: &str) -> String {
    let program = env::var("PKG_CONFIG").unwrap_or("pkg-config".into());
    let output = Command::new(&program)
        .args(["--print-errors", "--variable", name, "tapeline"])
        .output()
        .unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    // pkg-config puts a backslash before a space.
    String::from_utf8_lossy(&output.stdout).trim().replace("\\ ", " ")
}

fn main() {
    let (libdir, api) = (variable("libdir"), variable("api"));
    println!("cargo::rerun-if-env-changed=PKG_CONFIG");
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
    println!("cargo::rerun-if-changed={api}");
    println!("cargo::rustc-link-search=native={libdir}");
    println!("cargo::rustc-link-lib=dylib=tapeline");
    // This reaches only our own tests and examples. Other crates get DEP_TAPELINE_LIBDIR.
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libdir}");
    println!("cargo::metadata=libdir={libdir}");

    let text = fs::read_to_string(&api).unwrap_or_else(|error| panic!("{api}: {error}"));
    let table = json::parse(&text).unwrap_or_else(|| panic!("{api} is not JSON"));
    let target = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("ops.rs");
    fs::write(target, ops::generate(&table)).expect("OUT_DIR is writable");
}
