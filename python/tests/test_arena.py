import html
import pickle
from pathlib import Path

import hilltop_arena as ha
import pytest

DUEL = ["example:Sentry", "example:Drunkard"]
SHORT = {"turns": 100, "copies": 5}
TUNABLE = """const AIM = 3; // tune 1..8
onmessage = () => postMessage({ action: "shoot", options: { x: AIM, y: AIM } });
"""


def test_the_command_plays_a_contest_and_passes_on_its_status(hilltop):
    assert "Spore" in hilltop("run codebots --rounds 2 --set turns=100")
    assert ha.__version__ in hilltop("--version")
    hilltop("run nothing", status=2)


def test_each_result_is_the_command_lines_json(hilltop):
    Path("Aim.js").write_text(TUNABLE)
    Path("Bad.bot").write_text("Start: Mvoe")
    assert ha.games().to_dict() == hilltop("games --format json")
    assert ha.check("codebots", "Bad.bot").to_dict() == hilltop("check codebots Bad.bot --format json", 1)
    calls = {
        "play workerwars example:Sentry example:Drunkard": ha.play("workerwars", DUEL, seed=7),
        "run codebots --games 3 --edition classic --set turns=100 --set copies=5": ha.run(
            "codebots", games=3, seed=7, edition="classic", options=SHORT
        ),
        "compare workerwars Aim.js example:Sentry --against example:Drunkard --rounds 5": ha.compare(
            "workerwars", Path("Aim.js"), "example:Sentry", against="example:Drunkard", rounds=5, seed=7
        ),
        "tune workerwars Aim.js --against example:Sentry --matches 300 --set turns=10 --out Out.js": ha.tune(
            "workerwars", "Aim.js", against="example:Sentry", matches=300, options={"turns": 10}, seed=7
        ),
    }
    for line, results in calls.items():
        assert results.to_dict() == hilltop(f"{line} --seed 7 --format json")
        assert str(results) in hilltop(f"{line} --seed 7")
        assert (results.seed, results.complete) == ("7", True)
        assert len(results.to_pandas()) > 0
    assert results.source.text == Path("Out.js").read_text()
    results.save("Saved.js")
    assert Path("Saved.js").read_text() == results.source.text
    with pytest.raises(ha.InputError, match="exists"):
        results.save("Aim.js")


@pytest.mark.parametrize("language", ["js", "python"])
def test_a_script_game(hilltop, language):
    hilltop(f"init mygame --lang {language}")
    report = ha.run(Path("mygame"), rounds=2, seed=1)
    assert report.to_dict() == hilltop("run mygame --rounds 2 --seed 1 --format json")
    assert not any(row.faults for row in report.standings)
    assert list(ha.games("mygame")) == ["mygame"]


def test_source_text_plays_as_its_file_does(hilltop):
    hilltop("new workerwars Bot")
    hilltop("new workerwars Snake --lang python")
    files = ha.play("workerwars", ["Bot.js", "Snake.py"], seed=3)
    sources = [Path("Bot.js").read_text(), ha.Source(Path("Snake.py").read_text(), "Snake", ".PY")]
    assert ha.play("workerwars", iter(sources), seed=3).to_dict() == files.to_dict()
    sources[1] = ha.Source(Path("Snake.py").read_bytes(), "Snake.py")
    assert ha.play("workerwars", sources, seed="3").to_dict() == files.to_dict()
    assert {remark.kind for remark in files.log} == {"event"}
    assert sum(files.scores.values()) == 1


def test_tables():
    report = ha.run("workerwars", DUEL, rounds=3, seed=1)
    assert list(report.to_pandas()["name"]) == [row.name for row in report.standings]
    assert len(report.to_pandas("matches")) == 6
    with pytest.raises(ha.InputError, match="the choices are standings"):
        report.to_pandas("seed")


def test_a_stored_contest_goes_on_and_verifies(hilltop):
    first = ha.run("workerwars", DUEL, rounds=2, db=Path("contest.db"))
    assert ha.run("workerwars", DUEL, rounds=4, db="contest.db").seed == first.seed
    assert hilltop("verify contest.db --format json")["stored"] == 8


def test_a_replay_is_the_command_lines(hilltop):
    hilltop("play workerwars example:Sentry example:Drunkard --seed 1 --replay theirs.replay")
    hilltop("view theirs.replay --html theirs.html")
    replay = ha.play("workerwars", DUEL, seed=1).replay
    for kind in ["replay", "html", "replay", "html"]:
        replay.save(f"ours.{kind}")
        assert Path(f"ours.{kind}").read_bytes() == Path(f"theirs.{kind}").read_bytes()
    Path("notes.html").write_text("<!doctype html>\nmine")
    with pytest.raises(ha.InputError, match="exists"):
        replay.save("notes.html")
    with pytest.raises(ha.InputError, match="not recorded"):
        ha.play("workerwars", DUEL, replay=False).replay.to_bytes()
    with pytest.raises(ha.InputError):
        ha.Replay.from_bytes(replay.to_bytes()[:99])


def test_results_can_be_pickled(hilltop):
    hilltop("init mygame")
    played = ha.play("mygame", "example:all")
    tuned = ha.tune("workerwars", TUNABLE, against=DUEL, matches=300, options={"turns": 2})
    for results in [ha.games(), ha.check("codebots"), tuned, played]:
        copy = pickle.loads(pickle.dumps(results))
        assert (copy.to_dict(), str(copy)) == (results.to_dict(), str(results))
    assert (copy.log, copy.to_html(), copy._repr_html_()) == (
        played.log,
        played.to_html(),
        played._repr_html_(),
    )


def test_names_stay_text_in_a_notebook():
    entries = [ha.Source("Start: Flag", '"><img src=x>'), "example:Pebble"]
    for results in [ha.run("codebots", entries, options=SHORT), ha.play("codebots", entries, options=SHORT)]:
        frame = results._repr_html_()
        assert frame.startswith('<iframe sandbox="allow-scripts"') and frame.count("<") == 2
        assert "Pebble" in frame and "<img src=x" not in html.unescape(frame)


def test_an_invalid_entry_has_its_diagnostics():
    entries = [ha.Source("Start: Move\nMvoe", "Typo"), "example:Pebble"]
    with pytest.raises(ha.InvalidEntryError, match="(?s)1 entry has errors: Typo.*Typo.bot:2:1") as raised:
        ha.run("codebots", entries)
    (found,) = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (found.file, found.line, found.column, found.message) == ("Typo.bot", 2, 1, "unknown name `Mvoe`")

    checks = ha.check("codebots", entries)
    assert not checks and checks.entries[0].diagnostics == [found] and checks.entries[1].ok
    with pytest.warns(ha.HilltopWarning, match="skipped: Typo"):
        assert len(ha.run("codebots", entries, skip_invalid=True, options=SHORT).standings) == 1


def test_a_broken_game_and_a_failing_referee(hilltop):
    hilltop("init mygame")
    referee = Path("mygame/referee.js")
    referee.write_text(referee.read_text() + "\nplay = () => { throw new Error('oops'); };\n")
    with pytest.raises(ha.VoidMatchError, match="oops"):
        ha.play("mygame", "example:all")
    Path("mygame/game.toml").write_text("name = ")
    with pytest.raises(ha.InvalidGameError) as raised:
        ha.run("mygame")
    assert (raised.value.diagnostics[0].file, raised.value.diagnostics[0].line) == ("mygame/game.toml", 1)


def test_a_failure_of_the_machine(monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(ha.HostError, match="Node"):
        ha.play("workerwars", DUEL, js="jit")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"game": "codebot"}, "codebots"),
        ({"entries": []}, "empty"),
        ({"entries": "Missing.bot"}, "cannot read Missing.bot"),
        ({"entries": ha.Source("", "../up")}, "cannot name an entry"),
        ({"entries": ha.Source("", extension="js")}, "extension"),
        ({"entries": ha.Source(" " * 70_000)}, "over 64 KiB"),
        ({"options": {"turn": 5}}, "turns"),
        ({"rounds": 0}, "from 1 to"),
        ({"rounds": 1, "games": 1}, "only one"),
        ({"jobs": -1}, "from 1 to"),
        ({"margin": float("nan"), "until_settled": True}, "a margin is"),
        ({"js": "v8"}, "quickjs"),
        ({"allow_read": "missing"}, "cannot read missing"),
    ],
)
def test_bad_input_says_why(keywords, cause):
    with pytest.raises(ha.InputError, match=cause):
        ha.run(**{"game": "codebots", **keywords})


@pytest.mark.parametrize(
    "keywords", [{"turns": 5}, {"options": ["turns=5"]}, {"seed": 7.0}, {"entries": b"a"}]
)
def test_arguments_of_the_wrong_kind_are_refused(keywords):
    with pytest.raises(TypeError):
        ha.run("codebots", **keywords)
