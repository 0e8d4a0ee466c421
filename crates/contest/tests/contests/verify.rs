//! `verify` names each kind of edit.

use crate::support::Host;

const THIRD: &str = "number = (SELECT match FROM fixtures WHERE position = 2)";

#[test]
fn an_edited_database_fails() {
    for (sql, cause) in [
        (format!("UPDATE matches SET scores = '[7.5, 0]', reproducible = 0 WHERE {THIRD}"), "the stored scores are 7.5, 0"),
        (format!("UPDATE matches SET failure = 'lost' WHERE {THIRD}"), "it has no stored result"),
        ("UPDATE fixtures SET match = (SELECT match FROM fixtures WHERE position = 0) WHERE position = 2".into(), "the schedule has another match here"),
        ("UPDATE files SET bytes = CAST(bytes || ' ' AS BLOB)".into(), "not played with the stored rules and sources"),
    ] {
        let host = Host::new();
host.run(host.plan(3, &[])).unwrap();
assert!(host.verify().ok);
host.edit(&sql);
let found = host.verify();
assert!(!found.ok && found.differing[0].cause.contains(cause), "{sql}: {found:?}");
}
}
