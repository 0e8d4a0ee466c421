//! Deep Sea as a Hilltop game.

use hilltop_engine::{
    Batches, C_HEADER, Declared, Game, GameInfo, HostError, Hosting, Match, MatchSpec, OptionInfo,
    OptionValues, Players, Progress, Protocol, Rules, RuntimeVersion, Seating, Seed, SetupError,
    Starter, assets, examples,
};

use crate::creature::SPECIES;
use crate::geometry::Shape;
use crate::match_state::{DECISIONS, MatchState};
use crate::sea::SpawnCounts;
use crate::{explanation, json_lines};

const MAX_ENTRIES: usize = 200;

const fn count(
    name: &'static str,
    summary: &'static str,
    default: u32,
    min: u32,
    max: u32,
) -> OptionInfo {
    OptionInfo { name, summary, values: OptionValues::Number { default, min, max } }
}

static INFO: GameInfo = GameInfo {
    name: "deepsea",
    title: "Deep Sea",
    summary: "whales, sharks and squid that breed and fight in a 3-D sea full of hazards",
    brief: &[
        "An entry is 100 whales, sharks or squid in a sea of 21 layers. Every animal decides for itself, and sees only the cells round it.",
        "Whales breed in layers 16 to 20, sharks in 8 to 12 and squid in 0 to 4. Animals that meet in a cell fight, and a breeder always loses.",
        "Nets kill, jellyfish sting and shrimp blind. An entry scores the number of its animals alive after 1,000 turns.",
    ],
    editions: &[
        hilltop_engine::Edition {
            name: "odds",
            revision: 2,
            summary: "move or breed; fights are weighted coin flips",
        },
        hilltop_engine::Edition {
            name: "rps",
            revision: 2,
            summary: "move and act; fights are rock-paper-scissors",
        },
    ],
    options: &[
        count("turns", "turns in a match", 1000, 1, 100_000),
        count("animals", "animals for each entry", 100, 1, 5000),
        count("nets", "nets for each entry", 1, 0, 20),
        count("jellyfish", "jellyfish for each entry", 10, 0, 1000),
        count("shrimp", "shrimp for each entry", 5, 0, 350),
    ],
    seats_option: None,
    hosting: Some(Hosting {
        protocol: Protocol::Batches(Batches {
            javascript_driver: include_str!("../drivers/driver.js"),
            to_line: json_lines::to_line,
            from_line: json_lines::from_line,
            explain: explanation::explain,
        }),
        declarations: &[("species", SPECIES)],
        python_helper: include_str!("../drivers/hilltop.py"),
    }),
    default_games: 10,
    extensions: &["js", "mjs", "py", "wasm", "wat"],
    largest_entry: 4 << 20,
    figures: &[(DECISIONS, "Decisions in a match")],
    examples: examples!("js": "Grazer", "Netdodger", "Lurker", "Raider", "Hermit", "Lookout", "Migrant", "Invader", "Colonist"),
    demonstration_games: Some(2),
    starters: &[
        Starter {
            language: "js",
            extension: "js",
            source: include_str!("../bots/starter.js"),
            headers: &[("deepsea.d.ts", include_str!("../bots/deepsea.d.ts"))],
        },
        Starter {
            language: "python",
            extension: "py",
            source: include_str!("../bots/starter.py"),
            headers: &[],
        },
        Starter {
            language: "c",
            extension: "c",
            source: include_str!("../bots/starter.c"),
            headers: &[C_HEADER, ("deepsea.h", include_str!("../drivers/deepsea.h"))],
        },
    ],
    renderer: assets!("viewer":
        "renderer.js", "renderer.css", "position.js", "drawing.js", "sprites.js", "panel.js", "sea-view.js",
        "projection.js", "raster.js", "scenery.js", "layer-view.js", "tiles.js", "profile-view.js"
    ),
};

/// Deep Sea, to add to a registry.
pub const GAME: &dyn Game = &DeepSea;

struct DeepSea;

impl Game for DeepSea {
    fn info(&self) -> &'static GameInfo {
        &INFO
    }

    fn oldest_revision(&self, _: &str) -> Option<u32> {
        Some(1)
    }

    fn runtime_version(&self, rules: &Rules) -> RuntimeVersion {
        if rules.revision() == 1 { RuntimeVersion::V1 } else { RuntimeVersion::V2 }
    }

    fn earlier_example_counts(&self) -> &[usize] {
        &[6]
    }

    fn seating(&self, rules: &Rules, entries: usize) -> Result<Seating, SetupError> {
        if !(1..=MAX_ENTRIES).contains(&entries) {
            return Err(SetupError::new(format!(
                "a match takes 1 to {MAX_ENTRIES} entries, not {entries}"
            )));
        }
        let seating = Seating::everyone(Shape::for_entries(entries).cells() as f64);
        Ok(seating.with_margin(rules.number("animals")?.into()))
    }

    fn start(&self, spec: &MatchSpec, declared: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        self.seating(&spec.rules, declared.len())?;
        let [animals, nets, jellyfish, shrimp] = ["animals", "nets", "jellyfish", "shrimp"]
            .map(|name| spec.rules.number(name).map(|count| count as usize));
        let counts =
            SpawnCounts { animals: animals?, nets: nets?, jellyfish: jellyfish?, shrimp: shrimp? };
        Ok(Box::new(MatchState::new(
            &spec.rules,
            &spec.seed,
            declared,
            counts,
            spec.rules.number("turns")?,
        )?))
    }

    /// A few animals live long enough to breed, among more hazards than usual.
    fn rehearse(
        &self,
        rules: &Rules,
        declared: &Declared,
        players: &mut Players,
    ) -> Result<(), HostError> {
        let counts = SpawnCounts { animals: 40, nets: 2, jellyfish: 20, shrimp: 20 };
        let state = MatchState::new(
            rules,
            &Seed::new("check"),
            std::slice::from_ref(declared),
            counts,
            130,
        );
        let mut state = state.map_err(|error| HostError::new(error.to_string()))?;
        while let Progress::Playing { .. } = state.step(players)? {}
        Ok(())
    }
}
