//! How often one visitor may do each costly thing.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use crate::error::{Error, Result};

/// So many may come at once, and then they are allowed at a steady rate.
pub(crate) struct Rate {
    what: &'static str,
    limiter: DefaultKeyedRateLimiter<String>,
}

impl Rate {
    fn new(what: &'static str, at_once: u32, each_hour: u32) -> Self {
        let quota =
            Quota::with_period(Duration::from_secs(3600) / each_hour).zip(NonZeroU32::new(at_once));
        let (quota, at_once) = quota.expect("no limit is 0");
        Self { what, limiter: governor::RateLimiter::keyed(quota.allow_burst(at_once)) }
    }

    pub(crate) fn admit(&self, key: impl ToString) -> Result<()> {
        self.limiter.check_key(&key.to_string()).map_err(|refusal| {
            let seconds = refusal.wait_time_from(self.limiter.clock().now()).as_secs() + 1;
            let mut error =
                Error::too_many(format!("too many {}; try again in {seconds} s", self.what));
            error.retry_after = Some(seconds);
            error
        })
    }
}

pub(crate) struct Rates {
    /// These three are by [`network`]. A whole class may share one.
    pub(crate) joins: Rate,
    pub(crate) logins: Rate,
    pub(crate) films: Rate,
    /// By network and account, so that nobody can lock out another.
    pub(crate) guesses: Rate,
    /// The rest are by account.
    pub(crate) submissions: Rate,
    pub(crate) tries: Rate,
    pub(crate) checks: Rate,
    pub(crate) changes: Rate,
}

impl Rates {
    pub(crate) fn new() -> Self {
        Self {
            joins: Rate::new("new accounts from your address", 150, 60),
            logins: Rate::new("logins from your address", 150, 600),
            films: Rate::new("new replays from your address", 60, 1200),
            guesses: Rate::new("logins to this account", 15, 120),
            submissions: Rate::new("submissions", 60, 60),
            tries: Rate::new("tries", 20, 30),
            checks: Rate::new("checks", 120, 3600),
            changes: Rate::new("changes to your account and entries", 120, 600),
        }
    }

    /// Forgets the visitors who have been quiet.
    pub(crate) fn tidy(&self) {
        let Self { joins, logins, films, guesses, submissions, tries, checks, changes } = self;
        for rate in [joins, logins, films, guesses, submissions, tries, checks, changes] {
            rate.limiter.retain_recent();
            rate.limiter.shrink_to_fit();
        }
    }
}

/// One household has a whole /64 of IPv6.
pub(crate) fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
        address => address,
    }
}
