//! Databases whose values make no sense.

use hilltop_engine::ErrorKind;

use crate::support::Host;

#[test]
fn impossible_values_are_damage_and_never_a_panic() {
    for sql in [
        "UPDATE matches SET scores = '[1]'",
        "UPDATE matches SET scores = json_set(scores, '$[0]', 1e300)",
        "UPDATE matches SET seats = json_set(seats, '$[0]', 77)",
        "UPDATE matches SET faults = 'x'",
        "UPDATE matches SET id = x'00' WHERE number = 1",
        "UPDATE contests SET matches_per_round = 0",
        "UPDATE contests SET games = -1",
        "UPDATE entries SET file_name = '../x.bot'",
        "DELETE FROM files",
    ] {
        let host = Host::new();
        host.run(host.plan(2, &[])).unwrap();
        host.edit(sql);
        let error = host.latest().and_then(|contest| contest.report()).unwrap_err();
        assert!(error.to_string().contains("c.db: the database is damaged"), "{sql}: {error}");
        assert_eq!(error.kind(), ErrorKind::BadInput);
    }
}
