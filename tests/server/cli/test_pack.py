import json
import tomllib
from pathlib import Path

import jsonschema
import pytest

from holotable.server.cli import main
from holotable.server.plugins import working_plugins

EXAMPLES = sorted((Path(__file__).parents[3] / "examples" / "packs").glob("*.toml"))
HEADER = '[pack]\nname = "Café"\nruleset = "age"\n'
BAD = (
    HEADER
    + '[powers.zip]\nname = "Zip"\ngroup = "altar"\ntarget_number = 9\n'
    + '[powers.zap]\nname = "Zap"\ngroup = "alter"\ntarget_numbr = 9\nrecharge = 7\n'
)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(each) for each in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run


def saved(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_each_example_is_sound_and_fits_the_schema(run, example):
    assert run("pack", "check", example, "--json")[:2] == (
        0,
        '{\n  "ok": true,\n  "problems": []\n}\n',
    )
    data = tomllib.loads(example.read_text("utf-8"))
    jsonschema.validate(data, json.loads(run("pack", "schema", data["pack"]["ruleset"])[1]))


@pytest.mark.parametrize("plugin", working_plugins(), ids=lambda each: each.ruleset.id)
def test_each_games_own_packs_fit_its_schema(run, plugin):
    schema = json.loads(run("pack", "schema", plugin.ruleset.id)[1])
    jsonschema.Draft202012Validator.check_schema(schema)
    for text in plugin.ruleset.starter_packs:
        jsonschema.validate(tomllib.loads(text), schema)


def test_the_schema_takes_a_change_of_one_field_and_finds_mistakes(run):
    validator = jsonschema.Draft202012Validator(json.loads(run("pack", "schema", "age")[1]))
    assert validator.is_valid(tomllib.loads(HEADER + "[powers.deflect]\nrecharge = 4"))
    assert len(list(validator.iter_errors(tomllib.loads(BAD)))) == 2
    assert not validator.is_valid({"pack": {"name": "A", "ruleset": "d100"}})


def test_check_names_the_file_the_power_the_field_and_the_nearest_name(run):
    status, out, err = run("pack", "check", saved("zap.toml", BAD))
    assert (status, out) == (2, "")
    assert err.splitlines() == [
        "holotable: Found 3 problems.",
        "zap.toml: powers.zap.target_numbr: There is no field 'target_numbr'. "
        "Did you mean 'target_number'?",
        "zap.toml: powers.zap.recharge: Expected a whole number <= 6.",
        "zap.toml: powers.zip.group: No pack defines 'altar'. Did you mean 'alter'?",
        "An entry with a faulty field is checked further once that is mended.",
    ]
    status, out, _ = run("pack", "check", "zap.toml", "--json")
    assert status == 2
    assert [(each["file"], each["path"]) for each in json.loads(out)["problems"]][1] == (
        "zap.toml",
        "powers.zap.recharge",
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(run, encoding):
    clean = run("pack", "check", saved("zap.toml", BAD + '"é" = 1'))
    text = (BAD + '"é" = 1').replace("\n", "\r\n")
    assert run("pack", "check", saved("zap.toml", text, encoding)) == clean
    assert "'é'" in clean[2]


def test_several_files_are_checked_as_a_table_would_load_them(run):
    first = saved("first.toml", HEADER + '[groups.tech]\nname = "Tech"')
    second = saved("second.toml", HEADER.replace("Café", "B") + '[powers.deflect]\ngroup = "tech"')
    assert run("pack", "check", first, second)[0] == 0
    assert "second.toml: powers.deflect.group" in run("pack", "check", second)[2]
    twin = saved("twin.toml", HEADER)
    assert "twin.toml: pack.name: first.toml is also called" in run("pack", "check", first, twin)[2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "Cannot read"),
        (HEADER.replace("age", "aeg"), "pack.ruleset: The ruleset 'aeg' is not installed"),
        (HEADER + "#" * 300_000, "256 KiB at most"),
        (HEADER + "#" * 2_000_000, "256 KiB at most"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_pack(run, text, cause):
    status, _, err = run("pack", "check", saved("it.toml", text) if text else "it.toml")
    assert status == 2
    assert cause in err


def test_a_table_is_not_made_with_a_bad_pack(run):
    create = ("table", "create", "T", "--ruleset", "age", "--db", "t.db", "--pack")
    status, _, err = run(*create, saved("zap.toml", BAD))
    assert (status, err.count("zap.toml: powers.z"), Path("t.db").exists()) == (2, 3, False)
    assert run(*create, saved("good.toml", HEADER, "utf-16"))[0] == 0
