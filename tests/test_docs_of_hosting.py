"""The commands in the hosting guide work."""

import configparser
import shlex

from tests.test_docs import blocks


def test_the_service_starts(server_process, monkeypatch, tmp_path):
    monkeypatch.setenv("HOLOTABLE_HOST_TOKEN", "0" * 48)
    unit = configparser.ConfigParser()
    unit.read_string(*blocks("docs/hosting.md", "ini"))
    _, command, db_flag, _, *flags = shlex.split(unit["Service"]["ExecStart"])
    flags = [each.replace("/var/lib/holotable", str(tmp_path)) for each in flags]
    assert (command, db_flag) == ("serve", "--db")
    assert server_process.start(*flags) == "https://table.example.org"
    assert server_process.stop() == (0, "")


def test_backing_up_and_restoring(holotable, ford, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [commands] = (each for each in blocks("docs/hosting.md", "sh") if "holotable backup" in each)
    for line in commands.splitlines():
        assert holotable(*shlex.split(line)[1:]).code == 0
    assert "The ambush at the ford" in holotable("table", "list", "--db", "restored.db").out
