use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn each_module_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library = include_str!("../../src/lib.rs");
    let modules: Vec<&str> =
        library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    assert!(modules.contains(&"backend"));
    for (place, module) in modules.iter().enumerate() {
        for path in sources(&root.join(module)) {
            let source = std::fs::read_to_string(&path).unwrap();
            for later in &modules[place + 1..] {
                assert!(!source.contains(&format!("crate::{later}::")), "{} uses {later}", path.display());
            }
        }
    }
}
