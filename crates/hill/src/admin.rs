//! What a host does to a hill's file, on its own machine. The hill may be running meanwhile.

use std::path::Path;

use hilltop_contest::{Contest, Store};
use hilltop_runner::Registry;
use tempfile::NamedTempFile;

use crate::Error;
use crate::auth::{hash_password, random_text};
use crate::records::{Database, TokenKind};

/// An open hill's file.
pub struct HillFile {
    store: Store,
    database: Database,
}

impl HillFile {
    /// It fails unless `path` is a hill's file.
    pub fn open(registry: Registry, path: &Path) -> Result<Self, Error> {
        let refuse = |cause: &str| {
            Error::bad(format!(
                "{}: {cause}; `hilltop hill GAME --db FILE` begins one",
                path.display()
            ))
        };
        // Reading first, so that no other file is created or migrated.
        let stored =
            path.exists().then(|| Store::open_to_read_with(registry.clone(), path)).transpose()?;
        if stored.as_ref().map(hilltop_contest::League::published).transpose()?.flatten().is_none()
        {
            return Err(refuse("this is not a hill"));
        }
        drop(stored);
        let (store, database) = (Store::open_with(registry, path)?, Database::connect(path)?);
        match database.is_hill()? {
            true => Ok(Self { store, database }),
            false => Err(refuse("this is an export, and not a hill")),
        }
    }

    /// Makes an account an admin, and gives its name and a new API token. `password` is asked only for a new account.
    pub fn make_admin<E: From<Error>>(
        &self,
        name: &str,
        password: impl FnOnce() -> Result<String, E>,
    ) -> Result<(String, String), E> {
        let account = match self.database.find_account(name)? {
            Some((account, _)) => account,
            None => self.database.add_account(name, &hash_password(&password()?)?)?,
        };
        self.database.make_admin(&account)?;
        Ok((account.name.clone(), self.database.add_token(&account, TokenKind::Api, "hill-admin")?))
    }

    /// Whether there is an account with this name.
    pub fn has_account(&self, name: &str) -> Result<bool, Error> {
        Ok(self.database.find_account(name)?.is_some())
    }

    /// Gives an account a new password, which it returns, and revokes its tokens.
    pub fn reset_password(&self, name: &str) -> Result<String, Error> {
        reset_password(&self.database, name)
    }

    /// Copies the whole hill, with its accounts and its secret, to a new file.
    pub fn back_up(&self, to: &Path) -> Result<(), Error> {
        write_new(to, |path| self.database.copy_to(path))
    }

    /// Writes the final contest to a new file that `verify` reads. It has sources and matches, and no accounts.
    pub fn export(&self, to: &Path) -> Result<(), Error> {
        write_new(to, |path| Ok(Contest::stored(&self.store, None)?.export_final(path)?))
    }
}

pub(crate) fn reset_password(database: &Database, name: &str) -> Result<String, Error> {
    let (account, password) = (database.account(name)?, random_text()?[..20].to_owned());
    database.set_password(&account, &hash_password(&password)?, None).map(|()| password)
}

/// The file appears whole or not at all, is its owner's alone, and replaces nothing.
fn write_new(to: &Path, fill: impl FnOnce(&Path) -> Result<(), Error>) -> Result<(), Error> {
    let cannot = |cause: &dyn std::fmt::Display| {
        Error::bad(format!("cannot write {}: {cause}", to.display()))
    };
    if to.exists() {
        return Err(cannot(&"it exists already; give a new name"));
    }
    let folder = Path::new(".").join(to).with_file_name("");
    let file = NamedTempFile::new_in(folder).map_err(|cause| cannot(&cause.kind()))?;
    fill(file.path())?;
    file.as_file().sync_all().map_err(|cause| cannot(&cause))?;
    file.persist_noclobber(to).map(drop).map_err(|cause| cannot(&cause.error))
}
