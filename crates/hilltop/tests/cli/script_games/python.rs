//! What makes Python fast must not show: lists sent as their changes, and processes that are forked.

use super::{game, has_python};

#[test]
fn a_list_arrives_whole_and_exact_however_it_has_changed() {
    let referee = "import random
def play(match):
  lists, wrong = [[], [], [], []], 0
  makers = [lambda: random.choice('CD'), lambda: random.choice([0, 1, 1.0, True]), lambda: ('C', random.choice([1, True])), lambda: [1]]
  for turn in range(600):
    for items, make in zip(lists, makers):
      items.append(make())
      what = random.random()
      if what < 0.05: items[random.randrange(len(items))] = make()
      elif what < 0.07: del items[len(items) // 2:]
      elif what < 0.08: items.append(makers[3]())
      elif what < 0.2 and type(items[0]) is list: items[0].append(turn)
    if turn % 100 == 50:
      try: match.bots[0].ask(*lists, object())
      except TypeError: pass
    answers = match.ask_all([(*lists, turn)]) if turn % 2 else [match.bots[0].ask(*lists, turn)]
    wrong += answers[0] != (None if turn in (200, 401) else repr(tuple(lists)))
  return [wrong]
";
    let bot = "import os\ndef choose(*arguments):\n  *lists, turn = arguments\n  text = repr(tuple(lists))\n  \
        if turn == 200: raise ValueError\n  if turn == 401: os._exit(3)\n  \
        for items in lists:\n    if items and type(items[0]) is list: items[0].clear()\n    items.clear()\n  return text\n";
    if has_python() {
        let report = game("seats = 1", ("referee.py", referee), &[("Vandal.py", bot)])
            .json("run g Vandal.py --rounds 4 --seed 1");
        assert_eq!(
            (&report["standings"][0]["score"], &report["standings"][0]["faults"]),
            (&0.0.into(), &8.into())
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlasts_a_match() {
    let bots = [
        (
            "bots/Globals.py",
            "import math\ndef choose():\n  math.count = getattr(math, 'count', 0) + 1\n  return math.count",
        ),
        (
            "bots/Files.py",
            "def choose():\n  with open('notes', 'a') as notes: notes.write('x')\n  return len(open('notes').read())",
        ),
        (
            "bots/Home.py",
            "import os\ndef choose():\n  os.mkdir(os.environ['HOME'] + '/' + str(len(os.listdir(os.environ['HOME']))))\n  return len(os.listdir(os.environ['HOME']))",
        ),
        (
            "bots/Child.py",
            "import os, time\ndef alive(pid):\n  try: return os.getpgid(pid) == os.getpgrp()\n  except OSError: return False\n\
            def choose():\n  if not os.fork():\n    time.sleep(100)\n  return sum(alive(pid) for pid in range(os.getppid(), os.getpid() + 1)) - 1",
        ),
    ];
    if has_python() {
        let folder = game(
            "seats = 'all'",
            ("referee.py", "def play(match): return [bot.ask() for bot in match.bots]"),
            &bots,
        );
        let report = folder.json("run g bots --rounds 4 -j1");
        assert!(
            report["matches"]
                .as_array()
                .unwrap()
                .iter()
                .all(|played| played["scores"] == serde_json::json!([1, 1, 1, 1])),
            "{report}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_referee_and_its_bots_are_in_the_sandbox() {
    if !has_python() {
        return;
    }
    let folder = game("seats = 1", ("referee.py", ""), &[("secret.txt", "hidden")]);
    let reach = format!(
        "def reach():\n  try: return len(open({:?}).read())\n  except PermissionError: return -1\n",
        folder.path("secret.txt")
    );
    folder.write(
        "g/referee.py",
        format!("{reach}def play(match): return [reach() + match.bots[0].ask()]"),
    );
    folder.write("Spy.py", format!("{reach}choose = reach"));
    assert_eq!(folder.json("play g Spy.py")["standings"][0]["score"], -2.0);
    assert_eq!(folder.json("play g Spy.py --no-sandbox")["standings"][0]["score"], 12.0);
}

#[test]
#[cfg(target_os = "linux")]
fn thinking_in_a_rivals_time_is_a_fault() {
    let bots = [
        (
            "Busy.py",
            "import os\ndef choose():\n  global started\n  if 'started' not in globals():\n    started = os.fork()\n    while not started: pass\n  return 1",
        ),
        ("Slow.py", "import time\ndef choose():\n  time.sleep(0.02)\n  return 1"),
    ];
    let referee = "def play(match):\n  for _ in range(2000):\n    match.ask_all([(), ()])\n    if match.bots[0].fault: return [1, 0]\n  return [0, 0]";
    if has_python() {
        let report = game("[bots]\nseconds = 0.3", ("referee.py", referee), &bots)
            .json("play g Busy.py Slow.py");
        assert!(
            report["standings"][0]["first_fault"]["message"]
                .as_str()
                .unwrap()
                .contains("between its calls"),
            "{report}"
        );
    }
}
