//! The files of a results site. `tests/browser/site.test.js` looks at its pages.

use std::collections::BTreeSet;
use std::fs;

use crate::support::Folder;

#[test]
fn a_site_is_what_its_index_leads_to_and_keeps_the_hosts_own_files() {
    let folder = Folder::with(&[
        ("s/entry-form-12345678.html", "mine"),
        ("a b.bot", "Start: Flag"),
        ("A_B.bot", "Start: Move"),
    ]);
    for entries in ["example:all", "example:Spore 'a b.bot' A_B.bot"] {
        folder
            .run(&format!("run codebots {entries} --set turns=20 --rounds 3 --seed 1 --site s"))
            .ok();
    }
    let (mut reached, mut unread) =
        (BTreeSet::from(["entry-form-12345678.html".to_owned()]), vec!["index.html".to_owned()]);
    while let Some(name) = unread.pop() {
        let page = fs::read_to_string(folder.path("s").join(&name)).unwrap();
        if reached.insert(name) {
            unread.extend(
                page.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap().into()),
            );
        }
    }
    let files = fs::read_dir(folder.path("s"))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    assert_eq!(BTreeSet::from_iter(files), reached);
    assert_eq!(reached.iter().filter(|name| name.starts_with("entry-")).count(), 4);
}
